import { hashOf } from '../canonical.ts';
import type { Signer } from '../signature.ts';
import { standingAcceptances } from '../tally.ts';
import type { Batch, ContentRef, Draft, Entry, Statement } from './entry.ts';
import { FIRST_HEAD, type Head, headAfter } from './head.ts';
import { SILENCE, type Talk, talkAfter } from './talk.ts';

/** The end of a record, to which the next entry is chained. */
export interface Tip {
  seq: number;
  hash: string | null;
  head: Head;
}

export const EMPTY_TIP: Tip = { seq: 0, hash: null, head: FIRST_HEAD };

interface ChainContext {
  at: string;
  content: ReadonlyMap<ContentRef, object>;
  /** The entries of the open round. Needed only for a batch that `endsRound`. */
  roundEntries: Statement[];
}

export function isRefused(tip: Tip, batch: Batch): boolean {
  return batch.fromRound !== undefined && batch.fromRound !== tip.head.openRound;
}

export function endsRound(batch: Batch): boolean {
  return batch.drafts.some((draft) => draft.type === 'round.ended');
}

/** The caller reads the tip and the round's entries, and stores the result, in one transaction. */
export function chain(from: Tip, batch: Batch, context: ChainContext): { tip: Tip; entries: Entry[] } {
  const talk = context.roundEntries.reduce(talkAfter, SILENCE);
  let tip = from;
  const entries = batch.drafts.map((draft) => {
    const data = { ...contentOf(draft, context), ...draft.data, ...readFromRound(draft, talk) };
    const statement = { type: draft.type, stateVersion: draft.stateVersion, round: draft.round, data } as Statement;
    const entry = link(tip, statement, context.at);
    tip = { seq: entry.seq, hash: entry.hash, head: headAfter(tip.head, entry) };
    return entry;
  });
  return { tip, entries };
}

/** The last line of an export. It is not stored, since the record may still grow. */
export function seal(tip: Tip, service: Signer, at: string): Entry {
  const data = { signature: service.sign(tip.hash ?? '') };
  return link(tip, { type: 'record.sealed', stateVersion: tip.head.stateVersion, round: null, data }, at);
}

function link(tip: Tip, statement: Statement, at: string): Entry {
  const unhashed = { seq: tip.seq + 1, at, ...statement, prev: tip.hash };
  return { ...unhashed, hash: hashOf(unhashed) };
}

function contentOf(draft: Draft, context: ChainContext): object {
  if (draft.content === undefined) return {};
  const content = context.content.get(draft.content);
  if (!content) throw new Error(`The content ${draft.content} of a ${draft.type} entry is not in the store.`);
  return content;
}

/** Only the record knows how far a round got: its last write may have raced the bump that ends it. */
function readFromRound(draft: Draft, talk: Talk): object {
  if (draft.type === 'acceptances.voided') return { acceptances: standingAcceptances(talk.tally) };
  return draft.type === 'round.ended' ? { exchanges: talk.exchanges } : {};
}
