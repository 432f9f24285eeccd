import { gateFaults, reproduce } from '../../protocol/forecast.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Speech } from '../../protocol/message.ts';
import { type AgentView, proposedPlan } from '../../protocol/view.ts';
import { conditionsOf } from './conditions.ts';
import { forecastOn } from './forecast.ts';
import type { Fact, Hazard, Plan } from './schema.ts';
import type { Doubt, ShipView } from './state.ts';

const EXPERT: Record<Hazard, string> = { flooding: 'flood-analyst', fire: 'fire-analyst', smoke: 'fire-analyst' };

/** The verification agent's turn by rules: it shows its footage, asks about what it cannot see, and tests each plan. */
export function verify(own: ShipView, turn: AgentView): Speech[] {
  const conditions = conditionsOf(own);
  const shown = turn.observations
    .filter(({ owner, disclosed }) => owner === turn.self.id && !disclosed)
    .map(
      ({ id, text, fact }): Speech => ({
        kind: 'SHARE_EVIDENCE',
        cites: [id],
        text: `${text}${bearingOf(own, fact as Fact)}`,
      }),
    );

  const asked = (turn.exchange === 1 ? conditions.doubts : []).map(
    (doubt): Speech => ({
      kind: 'REQUEST_EVIDENCE',
      to: EXPERT[doubt.hazard],
      text: `${standingOf(own, doubt)} No camera covers it, so it stays unconfirmed until a team goes to look. What do you know?`,
    }),
  );

  const challenged = turn.tally.flatMap(({ planHash }): Speech[] => {
    if (turn.messages.some((said) => said.from === turn.self.id && said.planHash === planHash)) return [];
    const forecast = forecastOn(conditions, proposedPlan(turn.messages, planHash) as Plan);
    // A plan that was made before the footage was shown may have left a real hazard alone.
    const overturned = own.doubts.some((doubt) => own.facts.some((fact) => overturns(fact, doubt)));
    const grounds = (overturned ? gateFaults(forecast)[0]?.code : undefined) ?? 'unchecked';
    const finding = reproduce(forecast, grounds);
    if (finding === null) return [];
    const preface =
      grounds === 'unchecked'
        ? 'This plan rests on unconfirmed reports'
        : 'With what the cameras show, this plan fails';
    return [{ kind: 'CHALLENGE', planHash, grounds, text: `${preface}: ${finding}.` }];
  });
  return [...shown, ...asked, ...challenged].slice(0, LIMITS.messagesPerTurn);
}

function overturns(fact: Fact, { hazard, compartment, believed }: Doubt): boolean {
  return (
    fact.kind === 'footage' && fact.hazard === hazard && fact.compartment === compartment && fact.found !== believed
  );
}

function bearingOf(own: ShipView, fact: Fact): string {
  if (fact.kind !== 'footage') return '';
  if (!own.doubts.some((doubt) => overturns(fact, doubt))) return ' That bears out what the forecasts assume.';
  return fact.found ? ' The denial is wrong, so plans must deal with it.' : ' It is a false alarm, so no team need go.';
}

/** It counts sources and quotes none, since a reporter's name and words are not the agent's to vouch for. */
function standingOf({ events }: ShipView, { hazard, compartment }: Doubt): string {
  const event = events.findLast(({ topic, place }) => topic === hazard && place === compartment);
  const count = (present: boolean): number => event?.sources.filter((source) => source.present === present).length ?? 0;
  return `The report of ${hazard} in ${compartment} is ${event?.state ?? 'unverified'}, with ${count(true)} for it and ${count(false)} against.`;
}
