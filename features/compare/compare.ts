import { setImmediate } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { Agent } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import type { Scenario, StandingInstruction } from '../../protocol/scenario.ts';
import type { Figure } from './capability.ts';
import { CONDUCT, entrantsOf } from './entrants.ts';
import type { Interval } from './paired.ts';
import { type Contender, type Figures, type Gains, gainsOf, scoreContenders, shareClosed } from './score.ts';
import { type ComparedScenario, comparisonOf } from './subject.ts';

export interface ScenarioComparison {
  name: string;
  domain: string;
  seeds: number[];
  /** The first is the domain's loss figure. */
  figures: Figure[];
  /** Muster first. */
  contenders: Contender[];
  /** Of Muster's rounds on all seeds, without those that evidence voided: how many ended in an agreed plan. */
  commits: { agreed: number; rounds: number; rate: number | null };
  /** The share of the distance from the fixed rule to the ceiling that Muster closes, where there is such a distance. */
  closed: Interval | null;
  /** Null unless the domain has a fixed rule and a single agent. */
  gains: Gains | null;
}

interface CompareOptions {
  /** The first seed. The scenario's own by default. */
  from?: number | undefined;
  /** The kind of every agent for which the scenario names none. */
  kind?: string | undefined;
  /** By kind, beside `rules`. */
  agents?: Record<string, Agent>;
  /** A standing instruction, in place of any that the scenario has. */
  unanswered?: StandingInstruction['choose'] | undefined;
  /** Gives a scenario the time that its models need. */
  timed?(scenario: Scenario): Scenario;
  /** Called before each run. */
  onRun?(progress: { seedsDone: number; contender: string }): void;
}

const FLOORS_MISSED: Figure = { id: 'floorsMissed', label: 'Floors missed', better: 'lower' };

function figuresIn(outcome: Record<string, unknown> | null, figures: Figure[]): Figures {
  const numberOrNull = (value: unknown): number | null => (typeof value === 'number' ? value : null);
  return Object.fromEntries(figures.map(({ id }) => [id, numberOrNull(outcome?.[id])]));
}

/** Runs Muster and each of the domain's baselines on the same seeds. */
export async function compareScenario(
  subject: ComparedScenario,
  count: number,
  {
    from = subject.scenario.seed,
    kind = 'rules',
    agents = {},
    unanswered,
    timed = (scenario) => scenario,
    onRun,
  }: CompareOptions = {},
): Promise<ScenarioComparison> {
  const { domain } = subject;
  const comparison = comparisonOf(domain);
  const figures = [...comparison.figures, ...(comparison.floorsMissed ? [FLOORS_MISSED] : []), ...CONDUCT];
  const seeds = Array.from({ length: count }, (_, index) => (from + index) % 2 ** 32);
  const field = entrantsOf(comparison).map((entrant) => ({ ...entrant, runs: [] as Figures[] }));

  for (const [seedsDone, seed] of seeds.entries()) {
    const drawn = timed(subject.generate?.(seed) ?? subject.scenario);
    const scenario = unanswered ? { ...drawn, unanswered: { afterSeconds: 0, choose: unanswered } } : drawn;
    const agentFor = (id: string): Agent =>
      agentOf({ rules: rulesAgent, ...agents }, scenario.agents[id]?.kind ?? kind);
    const ends = [];
    for (const { label, run, runs } of field) {
      onRun?.({ seedsDone, contender: label });
      // Rule agents never wait, so timers and signals would otherwise not get a turn until the end.
      await setImmediate();
      ends.push({ runs, ...(await run({ domain, scenario, seed, agentFor })) });
    }
    // As on the scoreboard, whoever is left waiting in one run waits until the last has ended.
    const lastSeconds = comparison.scoreboard && Math.max(...ends.map(({ world }) => domain.endSeconds(world)));
    for (const { runs, conduct, ...end } of ends) {
      const world = lastSeconds ? domain.advance(end.world, lastSeconds, []) : end.world;
      const floorsMissed = comparison.floorsMissed?.(world);
      runs.push(
        figuresIn({ ...domain.outcome(world), ...comparison.measure?.(world), floorsMissed, ...conduct }, figures),
      );
    }
  }
  const result = { name: subject.scenario.name, domain: domain.id, seeds, figures };
  const contenders = scoreContenders(field, figures);
  const total = (id: string): number => sum(field[0]?.runs ?? [], (run) => run[id]);
  const [agreed, rounds] = [total('roundsAgreed'), total('roundsAgreed') + total('roundsEscalated')];
  const commits = { agreed, rounds, rate: rounds > 0 ? agreed / rounds : null };
  return {
    ...result,
    contenders,
    commits,
    closed: shareClosed([{ figures, contenders }]),
    gains: gainsOf(figures, contenders),
  };
}

function agentOf(agents: Record<string, Agent>, kind: string): Agent {
  const agent = agents[kind];
  if (agent) return agent;
  throw new Error(`This comparison has no agents of the kind "${kind}".`);
}

/** For each domain with several scenarios, the share closed when each seed's losses are added up over them. */
export function closedByDomain(
  scenarios: ScenarioComparison[],
): { domain: string; scenarios: number; closed: Interval }[] {
  return [...new Set(scenarios.map(({ domain }) => domain))].flatMap((domain) => {
    const own = scenarios.filter((scenario) => scenario.domain === domain);
    const closed = own.length > 1 && shareClosed(own);
    return closed ? [{ domain, scenarios: own.length, closed }] : [];
  });
}
