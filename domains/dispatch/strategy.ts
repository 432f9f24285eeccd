import { sameJson } from '../../protocol/canonical.ts';
import { gateFaults, reproduce } from '../../protocol/forecast.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Speech } from '../../protocol/message.ts';
import { type AgentView, proposedPlan } from '../../protocol/view.ts';
import { forecastPlan, SERVICE_TARGETS } from './forecast.ts';
import { assign } from './planning.ts';
import { type Plan, planSchema } from './schema.ts';
import type { DispatchView } from './view.ts';

/** A rule-based unit bids in the first exchange. After that it votes for the plan that the bids lead it to. */
export function speak(own: DispatchView, turn: AgentView): Speech[] {
  const cites = turn.observations
    .flatMap(({ id, disclosed }) => (disclosed ? [] : [id]))
    .slice(0, LIMITS.citesPerMessage);
  const share: Speech[] =
    cites.length > 0 ? [{ kind: 'SHARE_EVIDENCE', cites, text: 'This is what my sensors say.' }] : [];
  if (turn.exchange > 1) return [...share, ...vote(own, turn)];

  const self = turn.self.id;
  // A unit has no reason to doubt its own sensors until it hears what the others make of them.
  const plan = assign(own, { believing: self });
  const volunteers = plan.orders.some(({ unit }) => unit === self);
  if (volunteers) return [{ kind: 'PROPOSE', plan, cites, text: 'On my bid, I should go.' }];
  return plan.orders.length === 0 && cites.length > 1
    ? [{ kind: 'PROPOSE', plan, cites, text: 'Nobody need go.' }]
    : share;
}

function vote(own: DispatchView, { self, tally, messages, voters }: AgentView): Speech[] {
  const best = assign(own);
  const tabled = tally.map((row) => ({ ...row, plan: planSchema.parse(proposedPlan(messages, row.planHash)) }));
  const objections = tabled
    .filter(({ plan }) => !sameJson(plan, best))
    .flatMap(({ plan, planHash, acceptedBy }): Speech[] => [
      ...(acceptedBy.includes(self.id)
        ? [{ kind: 'WITHDRAW', planHash, text: 'There is a better plan now.' } as const]
        : []),
      ...challenge(own, self.id, plan, best).map((speech) => ({ ...speech, planHash })),
    ]);
  if (!voters.some(({ id }) => id === self.id)) return objections;
  const kind = tabled.length > 0 ? 'COUNTERPROPOSE' : 'PROPOSE';
  const isTabled = tabled.some(({ plan }) => sameJson(plan, best));
  return [
    ...objections,
    ...(isTabled ? [] : [{ kind, plan: best, text: 'This follows from all the bids.' } as const]),
    { kind: 'ACCEPT', plan: best, text: 'On the bids, each call gets the unit that suits it best.' },
  ];
}

/** Any unit challenges a plan that cannot pass. One that is merely slower is left to the unit that it passes over. */
function challenge(own: DispatchView, self: string, plan: Plan, best: Plan): Speech[] {
  const forecast = forecastPlan(own, plan);
  const order = best.orders.find(({ unit }) => unit === self);
  const grounds = gateFaults(forecast)[0]?.code ?? (order && SERVICE_TARGETS[order.need].id);
  const shown = grounds && reproduce(forecast, grounds);
  return shown ? [{ kind: 'CHALLENGE', grounds, text: `I cannot accept this: ${shown}.` }] : [];
}
