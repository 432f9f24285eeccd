import { hashOf, sameJson } from '../canonical.ts';
import { CONTROL_ENTRIES, type Request } from '../request.ts';
import { checkCommit, checkDecision } from '../verify/consent.ts';
import { BadEntry, demand } from '../verify/failure.ts';
import { checkPlace, EXCHANGE } from '../verify/order.ts';
import { AppendRefused, OutOfStep } from './append-errors.ts';
import type { Tip } from './chain.ts';
import { type Batch, type Entry, isKernelEntry, requestAnsweredBy } from './entry.ts';
import { FIRST_LEDGER, type Ledger, ledgerAfter } from './ledger.ts';
import type { Writer, WriterPosition } from './writer.ts';

// What every store checks inside an append, under the record's lock. None of it needs a simulator.

/** What the store reads for `checkEntries`, in the same transaction. */
export interface AppendFacts {
  incidentId: string;
  /** The entries of the latest round, if the batch `needsRound`. */
  roundEntries: Entry[];
  /** The entries that raised the open escalations, if the batch decides one. */
  raised: Entry[];
  /** Of the requests that `requestIdsIn` names: those that wait for a result, and those that have had one. */
  pending: ReadonlyMap<string, Request>;
  answered: ReadonlySet<string>;
}

export function requestIdsIn(entries: Entry[]): string[] {
  return entries.flatMap((entry) =>
    entry.type === 'evidence.queued' ? entry.data.evidence.id : (requestAnsweredBy(entry) ?? []),
  );
}

export function checkRepeat(batch: Batch, firstHash: string | null): void {
  if (hashOf(batch) !== firstHash) throw new OutOfStep(`Batch ${batch.id} was written before, with another body.`);
}

export function checkPosition(tip: Tip, { epoch, after }: WriterPosition): void {
  if (epoch !== tip.writer.epoch) throw new OutOfStep('The incident has been resumed since this workflow began.');
  if (after !== tip.writer.after) throw new OutOfStep('The record is not where this workflow left it.');
}

export function isOpenFor(tip: Tip, { epoch, round }: { epoch: string; round: number }): boolean {
  return epoch === tip.writer.epoch && round === tip.head.openRound;
}

export function checkWriter(tip: Tip, writer: Writer): void {
  if (writer.role === 'incident') checkPosition(tip, writer);
  if (writer.role === 'round' && !isOpenFor(tip, writer)) throw new OutOfStep(`Round ${writer.round} has ended.`);
}

/** `entries` are the batch's, chained to `tip`. */
export function checkEntries(tip: Tip, writer: Writer, entries: Entry[], facts: AppendFacts): void {
  const { terms, discussion } = facts.roundEntries.reduce(ledgerAfter, FIRST_LEDGER);
  const { escalations } = facts.raised.reduce(ledgerAfter, FIRST_LEDGER);
  const answeredHere = new Set<string>();
  let ledger: Ledger = { ...FIRST_LEDGER, head: tip.head, terms, discussion, escalations };
  let earlier = ledger;
  for (const [index, entry] of entries.entries()) {
    const previous = entries[index - 1];
    try {
      demand(mayWrite(writer, entry), `it is not for the ${writer.role} to write`);
      demand((entry.type === 'incident.opened') === (entry.seq === 1), 'a record has one opening, at its start');
      checkPlace(entry, ledger.head);
      if (entry.type === 'plan.committed') checkCommit(entry, { opening: facts, ledger, previous, earlier });
      if (entry.type === 'escalation.decided') checkDecision(entry, ledger);
      demand(isBacked(entry, previous, facts.pending), 'no stored request asks for it');
      const request = requestAnsweredBy(entry);
      demand(
        request === null || !(facts.answered.has(request) || answeredHere.has(request)),
        `"${request}" has already had its result`,
      );
      if (request !== null) answeredHere.add(request);
    } catch (error) {
      if (!(error instanceof BadEntry)) throw error;
      throw new AppendRefused(`The record will not take this ${entry.type} entry: ${error.message}.`);
    }
    earlier = ledger;
    ledger = ledgerAfter(ledger, entry);
  }
}

function mayWrite({ role }: Writer, entry: Entry): boolean {
  if (!isKernelEntry(entry)) return role === 'feature';
  // An incident that resumes in the middle of an exchange ends it.
  if (entry.type === 'exchange.ended') return role !== 'feature';
  return role === (EXCHANGE.includes(entry.type) ? 'round' : 'incident');
}

/** Whatever the incident writes in a person's name, that person must have asked for. */
function isBacked(entry: Entry, previous: Entry | undefined, pending: AppendFacts['pending']): boolean {
  const { type, data } = entry;
  if (type === 'escalation.decided') {
    const request = pending.get(data.decisionId);
    if (request?.kind !== 'decision') return false;
    const { escalationId, choice, dueAt } = request.decision;
    if (Boolean(dueAt) !== Boolean(data.standing) || (dueAt && entry.at < dueAt)) return false;
    return sameJson([escalationId, choice, request.by], [data.escalationId, data.choice, data.by]);
  }
  if ('evidence' in data) {
    if (data.source !== 'person') return true;
    if (previous?.type === 'escalation.decided' && data.evidence.id === `decision:${previous.data.decisionId}`)
      return true;
    const request = pending.get(data.evidence.id);
    return request?.kind === 'evidence' && request.evidence.kind === data.evidence.kind && request.by === data.by;
  }
  if (!isKernelEntry(entry) || !('requestId' in data)) return true;
  const request = pending.get(data.requestId);
  if (request?.kind !== 'control') return false;
  const { kind: _kind, control, ...asked } = request;
  return CONTROL_ENTRIES[control] === type && sameJson({ ...asked, requestId: data.requestId }, data);
}
