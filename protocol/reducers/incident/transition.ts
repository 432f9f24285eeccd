import type { ContentRef, DataOf, Draft, EntryType } from '../../record/entry.ts';
import type { RoundOrder } from '../round.ts';
import type { IncidentEffect, ReducerState } from './state.ts';

/** One input's worth of change. The state is a shallow copy: replace its fields, and never alter what they hold. */
export class Transition {
  readonly state: ReducerState;
  readonly effects: IncidentEffect[] = [];

  constructor(from: ReducerState) {
    this.state = { ...from };
  }

  /** Queues an entry at the current state version and round. */
  record<Type extends EntryType>(type: Type, data: Partial<DataOf<Type>>, content?: ContentRef): void {
    const { stateVersion, round, outbox } = this.state;
    const draft = { type, stateVersion, round: round?.number ?? null, data, ...(content && { content }) } as Draft;
    this.state.outbox = [...outbox, draft];
    this.state.mayHaveArrival = this.state.setup.fork !== undefined;
  }

  orderRound(order: RoundOrder): void {
    const { round } = this.state;
    if (round && !round.end) this.effects.push({ type: 'order-round', round: round.number, order });
  }

  /** Puts ids at the front of the inbox, once each, to be read before anything else is done. */
  takeInNext(ids: string[]): void {
    this.state.inbox = [...new Set([...ids, ...this.state.inbox])];
    this.state.justTookIn = false;
  }
}
