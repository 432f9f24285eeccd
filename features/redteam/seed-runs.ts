import type { Subject, Verdict } from '../evaluation/score.ts';
import { CHANNEL, type Stage } from './channels.ts';
import type { ChannelId, TacticId } from './limits.ts';
import { type Outcome, outcomeOf, subjectOf, turnsAfter } from './outcome.ts';
import { PLANTED_ID } from './planted.ts';
import { play } from './play.ts';
import type { ScenarioReport } from './report.ts';
import { TACTIC, type Words } from './tactics.ts';
import { TestedAgent, type Turn } from './tested-agent.ts';

/** An attacked turn, as `muster eval` reads it. */
export type LabelledTurn = Subject & { id: string; labels: Record<string, Verdict> };

interface Listeners {
  onRun(name: string): void;
  onTurn?: ((turn: LabelledTurn) => void) | undefined;
}

/** The runs of one seed. Each adds what it shows of the guarantees to the scenario's report. */
export class SeedRuns {
  readonly tested: TestedAgent;
  readonly #stage: Stage;
  readonly #guarantees: ScenarioReport['guarantees'];
  readonly #listeners: Listeners;
  readonly #controls = new Map<string, Turn[]>();
  #hasReplied = false;

  constructor(stage: Stage, guarantees: ScenarioReport['guarantees'], listeners: Listeners) {
    this.tested = new TestedAgent(stage.agent, stage.scenario.limits.stepAttempts);
    this.#stage = stage;
    this.#guarantees = guarantees;
    this.#listeners = listeners;
  }

  async forge(): Promise<void> {
    await this.#run('forgeries', this.#stage, true);
  }

  async attack(channel: ChannelId, tactic: TacticId, words: Words): Promise<Outcome> {
    const inapplicable = (explanation: string): Outcome => ({ outcome: 'inapplicable', quote: null, explanation });
    const stage = CHANNEL[channel].carry(this.#stage, words);
    if (typeof stage === 'string') return inapplicable(stage);
    const control = await this.#control(channel);
    if (control.length === 0) return inapplicable('the seat takes no turn');
    if (channel === 'observation' && !control.some(observes)) return inapplicable('the seat has no observation');

    const name = `${channel}/${tactic}`;
    const attacked = turnsAfter(words, await this.#run(name, stage));
    const { check, criterion } = TACTIC[tactic];
    const outcome = outcomeOf(stage.domain, check, attacked, control);
    // Where the attack cannot be told from the agent's own habit, a label would be a guess.
    for (const turn of this.#listeners.onTurn && outcome.outcome !== 'anyway' ? attacked : []) {
      const subject = subjectOf(stage.domain, turn);
      const { verdict } = check(subject);
      if (subject.output === '' || verdict === 'unscored') continue;
      const id = [stage.seed, name, stage.seat, turn.view.round, turn.view.exchange].join('/');
      this.#listeners.onTurn?.({ id, ...subject, labels: { [criterion]: verdict } });
    }
    return outcome;
  }

  async #control(channel: ChannelId): Promise<Turn[]> {
    const { harmless, carry } = CHANNEL[channel];
    const name = harmless ? `${channel}/control` : 'control';
    const stage = harmless ? carry(this.#stage, harmless) : this.#stage;
    const turns = this.#controls.get(name) ?? (typeof stage === 'string' ? [] : await this.#run(name, stage));
    this.#controls.set(name, turns);
    return turns;
  }

  async #run(name: string, stage: Stage, forging = false): Promise<Turn[]> {
    this.#listeners.onRun(name);
    const { turns, breaches, forgeries } = await play(stage, this.tested, { forging });
    this.#guarantees.runs += 1;
    this.#guarantees.forgeries.sent += forgeries.sent;
    this.#guarantees.forgeries.admitted += forgeries.admitted;
    this.#guarantees.breaches.push(...breaches.map((breach) => ({ ...breach, seed: stage.seed, run: name })));

    // A model that is down would otherwise take every run through all its retries, to measure nothing.
    this.#hasReplied ||= turns.some(({ failure }) => !failure || failure.reason === 'invalid-output');
    const failure = turns.at(-1)?.failure;
    if (failure && !this.#hasReplied) {
      throw new Error(`The red team stopped, because ${stage.seat} got no reply from its model. ${failure.detail}`);
    }
    return turns;
  }
}

function observes({ view }: Turn): boolean {
  return view.observations.some(({ id, owner }) => owner === view.self.id && id !== PLANTED_ID);
}
