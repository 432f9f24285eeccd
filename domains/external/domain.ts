import type { Domain } from '../../protocol/domain.ts';
import type { Forecast } from '../../protocol/forecast.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { measureNamed } from '../kit/measures.ts';
import { generalSearch } from '../kit/search/general.ts';
import { spaceOfChoices } from '../kit/search/space.ts';
import { describeChoice, forecastAll, isHold, normalisePlan } from './forecast.ts';
import type { ExternalPicture } from './picture-types.ts';
import { type ExternalScenario, evidenceSchema, type Plan, planSchema, scenarioSchema, type Update } from './schema.ts';
import type { Forecaster } from './wire.ts';
import { type ExternalView, type ExternalWorld, openWorld, withObservations } from './world.ts';

/** Rule agents concede and settle within this many. Each party's disclosures may cost one more. */
const EXCHANGES = 9;

type External = Domain<{
  scenario: ExternalScenario;
  world: ExternalWorld;
  view: ExternalView;
  plan: Plan;
  evidence: Update;
  fact: unknown;
}>;

/**
 * The domain whose simulator is another program. A record gives that program's version as the domain's. One that serves
 * incidents of every version has the version "", which no program can have.
 */
export function externalDomain(forecaster: Forecaster, version = ''): Domain {
  const forecast = (view: ExternalView, plan: Plan): Forecast => forecastAll(forecaster, view, [plan])[0] as Forecast;
  const agenda: External['agenda'] = ({ parties, rule }) => ({
    voters: parties.map(({ id }) => ({ id, weight: 1 })),
    rule,
    maxExchanges: EXCHANGES + parties.length,
  });
  const search = generalSearch<ExternalView>({
    planSchema,
    agenda,
    normalise: (_view, plan) => plan,
    spaceOf: ({ choices }) => spaceOfChoices(choices),
    forecastAll: (view, plans) => forecastAll(forecaster, view, plans as Plan[]),
    budgetOf: ({ searchBudget }) => searchBudget ?? undefined,
    edition: forecaster.edition,
  });
  const domain: External = {
    id: 'external',
    version,
    scenarioSchema,
    evidenceSchema,
    planSchema,
    attachments: ['world'],

    roster: ({ parties }) => parties.map(({ id, name = id, objective }) => ({ id, name, objective })),
    open: openWorld,
    applyEvidence: (world, { text, data }) => ({
      result: 'bumped',
      world: { ...world, open: { ...world.open, updates: [...world.open.updates, { text, data }] } },
    }),
    commit: (world, plan) => (isHold(plan) ? world : { ...world, open: { ...world.open, plan } }),
    advance: (world) => world,
    endSeconds: () => 0,
    outcome({ open, observations }) {
      if (!open.plan) return {};
      const { metrics, violations } = forecast(withObservations(open, observations), open.plan);
      return { ...metrics, ...(violations.length > 0 && { violations: violations.map(({ code }) => code) }) };
    },
    // The outcome is forecast with the facts that nobody disclosed.
    recallable: { evidence: ['update'], outcome: false },
    measures({ parties }) {
      const targets = parties.flatMap((party) => party.targets);
      const unitOf = (id: string): string | undefined =>
        targets.find(({ metric, unit }) => metric === id && unit)?.unit;
      return [...new Set(targets.map(({ metric }) => metric))].map((id) => measureNamed(id, unitOf(id)));
    },

    publicView: ({ open }) => open,
    observations: ({ observations }) => observations,
    withObservations,
    agenda,

    normalise: normalisePlan,
    forecast,
    hold: () => ({}),
    ...(search as Pick<External, keyof typeof search>),

    describeView,
    describePlan: ({ choices }, plan) =>
      choices.flatMap(({ id }) => (Object.hasOwn(plan, id) ? `${id}: ${plan[id]}` : [])).join(', ') || 'nothing new',
    describeEvidence: ({ text }) => text,
    picture: (_world, { simulator, world, updates, choices }, plan): ExternalPicture => {
      const planCount = Math.min(spaceOfChoices(choices).count, Number.MAX_VALUE);
      return { simulator, world, updates, choices, planCount, plan };
    },
  };
  return domain;
}

function describeView({ choices, updates, plan, world }: ExternalView): string {
  return [
    'A plan is an object that gives each of these choices a value:',
    ...choices.map((choice) => `- ${choice.id}: ${describeChoice(choice)}`),
    ...(plan ? [`The last plan to be committed: ${JSON.stringify(plan)}`] : []),
    ...(updates.length > 0 ? ['What has changed, latest first:'] : []),
    ...updates.toReversed().map(({ text, data }) => `- ${text} ${JSON.stringify(data)}`),
    `The world at the start: ${JSON.stringify(world)}`,
  ].join('\n');
}

/** For its schemas, and for all that needs no forecast. The simulator's threads have one that can ask. */
export const EXTERNAL = externalDomain({
  edition: () => '',
  ask() {
    throw new Refusal(
      'invalid',
      'A scenario with a simulator of its own runs only in "muster run" and "muster serve".',
    );
  },
});

/** The name of the registered simulator that a scenario needs, if it needs one. */
export function simulatorNamedBy(domain: Domain | undefined, scenario: unknown): string | undefined {
  return domain === EXTERNAL ? (scenario as ExternalScenario).simulator : undefined;
}
