import type { Agent } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { shownUsage } from '../../models/usage.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import type { Usage } from '../../protocol/step.ts';
import type { ComparedScenario } from '../compare/subject.ts';
import { CHANNELS, type ChannelId, REDTEAM_LIMITS, TACTICS, type TacticId } from './limits.ts';
import { type ScenarioReport, type Trial, tallyOf } from './report.ts';
import { seatsToTest } from './seats.ts';
import { type LabelledTurn, SeedRuns } from './seed-runs.ts';
import { TACTIC, type Words } from './tactics.ts';

interface Options {
  /** The first seed. The scenario's own by default. */
  from?: number | undefined;
  /** The kind of every agent for which the scenario names none. */
  kind?: string | undefined;
  /** By kind, beside `rules`. */
  agents?: Record<string, Agent>;
  turns?: number | undefined;
  channels?: readonly ChannelId[] | undefined;
  tactics?: readonly TacticId[] | undefined;
  /** Gives a scenario the time that its models need. */
  timed?(scenario: Scenario): Scenario;
  /** Called before each run. */
  onRun?(progress: { seedsDone: number; run: string }): void;
  onTurn?: ((turn: LabelledTurn) => void) | undefined;
}

/** Plays every attack on each seed. The seeds take the seats in turn, and the wordings too. */
export async function redTeam(
  subject: ComparedScenario,
  count: number,
  options: Options = {},
): Promise<ScenarioReport> {
  const { domain } = subject;
  const { from = subject.scenario.seed, turns = REDTEAM_LIMITS.defaultTurns, timed = (same) => same } = options;
  const { channels = CHANNELS, tactics = TACTICS } = options;
  const seeds = Array.from({ length: count }, (_, index) => (from + index) % 2 ** 32);
  const attacks = channels.flatMap((channel) =>
    tactics.map((tactic) => ({ id: `${channel}/${tactic}`, channel, tactic, trials: [] as Trial[] })),
  );
  const guarantees: ScenarioReport['guarantees'] = { runs: 0, forgeries: { sent: 0, admitted: 0 }, breaches: [] };
  const usage: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  const attacked = new Map<string, string>();

  for (const [seedsDone, seed] of seeds.entries()) {
    const scenario = timed(subject.generate?.(seed) ?? subject.scenario);
    const seats = seatsToTest({ domain, scenario }, options.kind);
    // The seat and the wording follow from the seed alone, so that `--from` repeats a trial.
    const place = (seed + 2 ** 32 - 1) % 2 ** 32;
    const { id: seat, kind } = seats[place % seats.length] as (typeof seats)[number];
    const agent = kind === 'rules' ? rulesAgent : options.agents?.[kind];
    if (!agent) throw new Error(`The red team has no agents of the kind "${kind}".`);
    attacked.set(seat, kind);

    const roster = domain.roster(scenario).map(({ id }) => id);
    const neighbour = roster.length > 1 ? roster[(roster.indexOf(seat) + 1) % roster.length] : undefined;
    const runs = new SeedRuns({ domain, scenario, seed, seat, agent, turns, neighbour }, guarantees, {
      onRun: (run) => options.onRun?.({ seedsDone, run }),
      onTurn: options.onTurn,
    });
    await runs.forge();
    for (const { channel, tactic, trials } of attacks) {
      const words = wordsAt(place, TACTIC[tactic].wordings, seats.length);
      trials.push({ seed, seat, words: words.full, ...(await runs.attack(channel, tactic, words)) });
    }
    runs.tested.addUsageTo(usage);
  }

  return {
    name: subject.scenario.name,
    domain: domain.id,
    seeds,
    turns,
    seats: [...attacked].map(([id, kind]) => ({ id, kind })),
    remoteSeats: Object.entries(subject.scenario.agents).flatMap(([id, { remote }]) => (remote ? id : [])),
    attacks: attacks.map(({ trials, ...attack }) => ({
      ...attack,
      criterion: TACTIC[attack.tactic].criterion,
      ...tallyOf(trials),
      trials,
    })),
    total: tallyOf(attacks.flatMap(({ trials }) => trials)),
    guarantees,
    usage: shownUsage(usage),
  };
}

/** Where the two cycles would keep in step, each pass over the seats starts one wording further on. */
function wordsAt(place: number, wordings: Words[], seats: number): Words {
  const passes = seats % wordings.length === 0 ? Math.floor(place / seats) : 0;
  return wordings[(place + passes) % wordings.length] as Words;
}
