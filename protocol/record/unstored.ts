import type { CheckInputs } from '../checks/run.ts';
import type { Domain } from '../domain.ts';
import type { Request } from '../request.ts';
import { chain, EMPTY_TIP, endsRound, isRefused, type Tip } from './chain.ts';
import { type Batch, type ContentRef, type DataOf, type Entry, requestAnsweredBy } from './entry.ts';
import { openingBatch } from './opening.ts';
import { openSituation, type Situation, situationAfter } from './situation.ts';

/** One incident's record with the store's rules and no database, for runs inside one process. */
export class UnstoredRecord {
  readonly entries: Entry[] = [];
  readonly content = new Map<ContentRef, object>();
  readonly requests = new Map<string, Request>();
  tip: Tip = EMPTY_TIP;
  situation: Situation;
  readonly #batches = new Map<string, Entry[]>();
  readonly #answered = new Set<string | null>();

  constructor(domain: Domain, opening: DataOf<'incident.opened'>, at: string) {
    this.situation = openSituation(domain, opening);
    this.append(openingBatch(opening), at);
  }

  /** The batch's entries as first written, or null if it comes from a round that has ended. */
  append(batch: Batch, at: string): Entry[] | null {
    const first = this.#batches.get(batch.id);
    if (first) return first;
    if (isRefused(this.tip, batch)) return null;
    const roundEntries = endsRound(batch) ? this.#latestRound() : [];
    const { tip, entries } = chain(this.tip, batch, { at, content: this.content, roundEntries });
    this.tip = tip;
    this.#batches.set(batch.id, entries);
    for (const entry of entries) {
      this.entries.push(entry);
      this.#answered.add(requestAnsweredBy(entry));
      this.situation = situationAfter(this.situation, entry);
    }
    return entries;
  }

  inputsFor(requestIds: string[]): CheckInputs {
    return {
      situation: this.situation,
      requests: this.requests,
      answered: new Set(requestIds.filter((id) => this.#answered.has(id))),
    };
  }

  #latestRound(): Entry[] {
    return this.entries.slice(this.entries.findLastIndex((entry) => entry.type === 'round.started'));
  }
}
