import { planSchemaOf } from '../../agents/model/plan-form.ts';
import { Toolbox } from '../../agents/toolbox.ts';
import { acceptanceFaults, reproduce } from '../../protocol/forecast.ts';
import { defineJob } from '../../protocol/job.ts';
import type { SignedMessage, Speech } from '../../protocol/message.ts';
import type { Situation } from '../../protocol/record/situation.ts';
import { deriveSigner } from '../../protocol/signature.ts';
import { knownTo, proposedPlan, speakersOf, viewFor } from '../../protocol/view.ts';
import type { ForecastBody, RouteList, Seat, WeighedPlan } from '../shapes/seats.ts';

// What a person in a seat is shown, and their tools. All of it comes through `knownTo` and `viewFor`, as an agent's does.

export type SeatWorld = Pick<Seat, 'world' | 'description' | 'observations' | 'planSchema' | 'hasRoutes' | 'round'>;

/** A toolbox needs a key, though looking signs nothing. */
const NO_KEY = deriveSigner('', 'none');

export const seatJob = defineJob(import.meta.url, function showSeat(situation: Situation, agent: string): SeatWorld {
  const { domain } = situation.setting;
  const { world, observations } = knownTo(situation, agent);
  const speaks = situation.head.openRound !== null && speakersOf(situation).some(({ id }) => id === agent);
  return {
    world,
    description: domain.describeView?.(world) ?? null,
    observations: observations.map(({ id, owner, text, disclosed, private: kept = false }) => ({
      id,
      owner,
      text,
      disclosed,
      private: kept,
    })),
    planSchema: planSchemaOf(domain.planSchema),
    hasRoutes: domain.findRoutes !== undefined,
    round: speaks ? roundOf(new Toolbox(domain, viewFor(situation, agent), NO_KEY)) : null,
  };
});

function roundOf(tools: Toolbox): Seat['round'] {
  const { maxExchanges, voters, self, messages, tally } = tools.view;
  return {
    maxExchanges,
    votes: voters.some(({ id }) => id === self.id),
    messages,
    plans: tally.map((row) => ({ ...row, ...weigh(tools, { plan: proposedPlan(messages, row.planHash) }) })),
  };
}

function weigh(tools: Toolbox, { plan, citing }: ForecastBody): WeighedPlan {
  const forecast = tools.evaluatePlan(plan, citing);
  const shared = tools.evaluatePlan(plan, []);
  const codes = new Set([...forecast.violations.map(({ code }) => code), ...forecast.targets.map(({ id }) => id)]);
  const grounds = [...codes].flatMap((code) => {
    const message = reproduce(forecast, code);
    return message === null ? [] : { code, message, shared: reproduce(shared, code) !== null };
  });
  const summary = tools.domain.planSchema.safeParse(plan).success ? tools.describePlan(plan) : '';
  return { plan, summary, forecast, faults: acceptanceFaults(forecast, tools.view.self.id), grounds };
}

export const forecastJob = defineJob(
  import.meta.url,
  function forecast(tools: Toolbox, asked: ForecastBody): WeighedPlan {
    return weigh(tools, asked);
  },
);

export const shortlistJob = defineJob(
  import.meta.url,
  function shortlist(tools: Toolbox, concession: number): WeighedPlan[] {
    const { domain, view } = tools;
    const plans = tools.shortlist(concession);
    return (plans.length > 0 ? plans : [domain.hold(view.world)]).map((plan) => weigh(tools, { plan }));
  },
);

export const routesJob = defineJob(
  import.meta.url,
  function routes(tools: Toolbox, { from, to }: { from: string; to: string }): RouteList {
    return { routes: tools.findRoutes(from, to) };
  },
);

/** All of a turn's messages, signed, or why the round would drop one of them. */
export const speakJob = defineJob(import.meta.url, function speak(tools: Toolbox, speeches: Speech[]):
  | SignedMessage[]
  | string {
  for (const [index, speech] of speeches.entries()) {
    const receipt = tools.submitMessage(speech);
    if (!receipt.sent) return `Message ${index + 1} (${speech.kind}) cannot be sent: ${receipt.detail}.`;
  }
  return tools.submitted;
});
