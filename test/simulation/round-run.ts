import { overTheWire } from '../../domains/kit/wire.ts';
import { moveOf } from '../../protocol/record/discussion.ts';
import { startRound } from '../../protocol/reducers/round.ts';
import { startTurn } from '../../protocol/reducers/turn.ts';
import { viewFor } from '../../protocol/view.ts';

/** What a round's workflow does, as events of a deployment. */
export class RoundRun {
  #mailbox = [];

  constructor(deployment, setup) {
    this.deployment = deployment;
    this.tell = deployment.inbox;
    this.state = startRound(setup);
    this.post({ type: 'started' });
  }

  /** Orders may be slow, but they arrive in the order in which they were sent. */
  post(input) {
    this.#mailbox.push(input);
    this.deployment.later(input.order ?? 'start', () => this.#feed(this.#mailbox.shift()));
  }

  #feed(input) {
    const { state, effects } = this.deployment.parts.reduceRound(this.state, input);
    this.state = state;
    for (const effect of effects) {
      if (effect.type === 'exchange') this.deployment.later('turns', () => this.#exchange());
      else if (effect.type === 'cue') this.#cue(effect.exchange);
      else this.#return(effect.result);
    }
  }

  #exchange() {
    const { deployment } = this;
    const { situation } = deployment.record;
    const { round, speakers, epoch } = this.state.setup;
    if (situation.head.openRound !== round) return this.#feed({ type: 'exchanged', turns: [], moves: null });
    let turns;
    // Each attempt asks the agents again, so a zombie may write something other than its retry does.
    const prepare = async () => {
      turns = [];
      for (const { id } of speakers.toReversed()) {
        turns.push({ ...startTurn(id), steps: 1, done: true, ...(await deployment.takeTurn(viewFor(situation, id))) });
      }
      return deployment.parts.admitExchange(situation, overTheWire(situation, turns), epoch);
    };
    deployment.write('exchange', prepare, (entries) =>
      this.#feed({ type: 'exchanged', turns, moves: entries?.flatMap((entry) => moveOf(entry) ?? []) ?? null }),
    );
    if (deployment.happens('failing round')) this.fail();
    else if (deployment.happens('lost round')) this.fail({ outcome: 'voided' });
  }

  /** The workflow dies, while the write that it started goes on. */
  fail(end = { outcome: 'escalated', failure: { cause: 'fault', detail: 'The round failed.' } }) {
    if (this.state.phase === 'ended') return;
    this.state = { ...this.state, phase: 'ended' };
    this.#return({ ...end, spend: this.state.spend });
  }

  #cue(exchange) {
    this.deployment.later('cue', () => {
      this.tell({ type: 'round-cued', round: this.state.setup.round, exchange });
      if (this.deployment.happens('repeated signal')) this.#cue(exchange);
    });
  }

  #return(result) {
    const { round } = this.state.setup;
    this.deployment.later('return', () => this.tell({ type: 'round-returned', round, result }));
  }
}
