import { z } from 'zod';
import type { Domain, Observation } from '../../protocol/domain.ts';
import { latestWorld } from '../../protocol/record/situation.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import type { Baseline } from './capability.ts';
import { runNegotiated } from './negotiated.ts';

const PLANNER = { id: 'planner', name: 'Planner', objective: 'Follow the baseline.' };
const UNBOUNDED = { rounds: Number.MAX_SAFE_INTEGER, protectAfterVoids: Number.MAX_SAFE_INTEGER };

interface PlannerRun {
  domain: Domain;
  scenario: Scenario;
  seed: number;
  baseline: Baseline;
}

/** Runs a scenario as an incident whose one agent is the baseline's planner. Gives the last world. */
export async function runPlanner({ domain, scenario, seed, baseline }: PlannerRun): Promise<unknown> {
  // A planner needs one exchange, and evidence that would have interrupted a round reaches it before it decides.
  const script = scenario.script.map((item) =>
    item.after ? { ...item, after: { ...item.after, exchange: 1 } } : item,
  );
  const limits = { ...scenario.limits, ...UNBOUNDED };
  const run = {
    domain: ledBy(baseline, domain),
    scenario: { ...scenario, script, limits, unanswered: undefined },
    seed,
  };
  return latestWorld((await runNegotiated(run)).situation);
}

/** The same world with one seat. Its view holds what the planner hears, and no floor binds it. */
function ledBy(baseline: Baseline, domain: Domain): Domain {
  const heard = (world: unknown): Observation[] => domain.observations(world).filter((one) => baseline.hears(one));
  // The message only stands for the plan, so that no limit on messages binds a baseline.
  let planned: unknown;
  const { id, version, evidenceSchema } = domain;
  const seat: Domain<{
    scenario: Scenario;
    evidence: never;
    world: unknown;
    view: View;
    plan: unknown;
    fact: unknown;
  }> = {
    ...{ id, version, evidenceSchema: evidenceSchema as z.ZodType<never>, planSchema: z.unknown() },
    // The scenario has been parsed, and its script may since have been made from a record, which has no bounds.
    scenarioSchema: z.custom<Scenario>(),
    roster: () => [PLANNER],
    open(scenario, seed) {
      const world = domain.open(scenario, seed);
      return baseline.prepare ? baseline.prepare(world) : world;
    },
    applyEvidence: (world, evidence) => domain.applyEvidence(world, evidence),
    commit: (world) => domain.commit(world, planned),
    advance: (world, toSeconds) => domain.advance(world, toSeconds, heard(world)),
    news: (world) => (domain.news?.(world, heard(world)) ?? []) as never[],
    nextNewsSeconds: (world) => domain.nextNewsSeconds?.(world) ?? null,
    endSeconds: (world) => domain.endSeconds(world),
    outcome: () => ({}),
    publicView(world) {
      const open = domain.publicView(world);
      return { open, heard: domain.withObservations(open, heard(world)) };
    },
    observations: () => [],
    withObservations: (view) => view,
    agenda: ({ open }) =>
      domain.agenda(open) && { voters: [{ id: PLANNER.id, weight: 1 }], rule: 'unanimous', maxExchanges: 1 },
    normalise: (_view, plan) => plan,
    forecast: () => ({ violations: [], metrics: {}, targets: [] }),
    hold: () => ({}),
    search: () => [],
    speak(view) {
      const wanted = domain.normalise(view.heard, baseline.plan(view.heard));
      const isFeasible = domain.forecast(view.heard, wanted).violations.length === 0;
      planned = isFeasible ? wanted : domain.hold(view.heard);
      return (['PROPOSE', 'ACCEPT'] as const).map((kind) => ({ kind, plan: {}, text: 'Planned.' }));
    },
    describePlan: () => baseline.label,
    describeEvidence: ({ kind }) => kind,
  };
  return seat as Domain;
}

interface View {
  open: unknown;
  heard: unknown;
}
