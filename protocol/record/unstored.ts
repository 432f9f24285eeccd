import { hashOf } from '../canonical.ts';
import type { CheckInputs } from '../checks/inputs.ts';
import type { Domain } from '../domain.ts';
import { lapseOf, type Request } from '../request.ts';
import { chain, EMPTY_TIP, needsRound, type Tip } from './chain.ts';
import { type Batch, type ContentRef, type DataOf, type Entry, requestAnsweredBy } from './entry.ts';
import { checkEntries, checkRepeat, checkWriter } from './guard.ts';
import { openingBatch } from './opening.ts';
import { openSituation, type Situation, situationAfter } from './situation.ts';

/** One incident's record with the store's rules and no database, for runs inside one process. */
export class UnstoredRecord {
  readonly entries: Entry[] = [];
  readonly content = new Map<ContentRef, object>();
  readonly requests = new Map<string, Request>();
  tip: Tip = EMPTY_TIP;
  situation: Situation;
  readonly batches = new Map<string, { hash: string; entries: Entry[] }>();
  readonly answered = new Set<string>();

  constructor(domain: Domain, opening: DataOf<'incident.opened'>, at: string) {
    this.situation = openSituation(domain, opening);
    this.append(openingBatch(opening), at);
  }

  /** The batch's entries as first written. It throws `AppendRefused` as the store does. */
  append(batch: Batch, at: string): Entry[] {
    const first = this.batches.get(batch.id);
    if (first) {
      checkRepeat(batch, first.hash);
      return first.entries;
    }
    checkWriter(this.tip, batch.writer);
    const roundEntries = needsRound(batch) ? this.#latestRound() : [];
    const { tip, entries } = chain(this.tip, batch, { at, content: this.content, roundEntries });
    const decides = entries.some(({ type }) => type === 'escalation.decided');
    checkEntries(this.tip, batch.writer, entries, {
      incidentId: this.situation.setting.opening.incidentId,
      roundEntries,
      raised: decides ? this.entries.filter(({ type }) => type.startsWith('escalation.')) : [],
      pending: this.requests,
      answered: this.answered,
    });
    this.tip = tip;
    this.batches.set(batch.id, { hash: hashOf(batch), entries });
    for (const entry of entries) this.take(entry);
    return entries;
  }

  /** Adds an entry that is known to be sound. */
  take(entry: Entry): void {
    this.entries.push(entry);
    const request = requestAnsweredBy(entry);
    if (request !== null) this.answered.add(request);
    this.situation = situationAfter(this.situation, entry);
  }

  /** In order of arrival. */
  pendingRequests(): Map<string, Request> {
    const { head } = this.tip;
    return new Map([...this.requests].filter(([id, request]) => !this.answered.has(id) && !lapseOf(request, head)));
  }

  inputsFor(requestIds: string[]): CheckInputs {
    return {
      situation: this.situation,
      requests: this.requests,
      answered: new Set(requestIds.filter((id) => this.answered.has(id))),
    };
  }

  #latestRound(): Entry[] {
    return this.entries.slice(this.entries.findLastIndex((entry) => entry.type === 'round.started'));
  }
}
