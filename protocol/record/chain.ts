import { hashOf } from '../canonical.ts';
import type { Signer } from '../signature.ts';
import { standingAcceptances } from '../tally.ts';
import { AppendRefused } from './append-errors.ts';
import { type Discussion, discussionAfter, SILENCE } from './discussion.ts';
import type { Batch, ContentRef, Draft, Entry, Statement } from './entry.ts';
import { FIRST_HEAD, type Head, headAfter } from './head.ts';
import { FIRST_POSITION, type WriterPosition } from './writer.ts';

/** The end of a record, to which the next entry is chained. */
export interface Tip {
  seq: number;
  hash: string | null;
  head: Head;
  writer: WriterPosition;
}

export const EMPTY_TIP: Tip = { seq: 0, hash: null, head: FIRST_HEAD, writer: FIRST_POSITION };

interface ChainContext {
  at: string;
  content: ReadonlyMap<ContentRef, object>;
  /** The entries of the latest round, from its start. Needed only for a batch that `needsRound`. */
  roundEntries: Statement[];
}

export function needsRound(batch: Batch): boolean {
  return batch.drafts.some(
    ({ type, round }) => round !== null && ['acceptances.voided', 'plan.committed', 'round.ended'].includes(type),
  );
}

/** The caller reads the tip and the round's entries, and stores the result, in one transaction. */
export function chain(from: Tip, batch: Batch, context: ChainContext): { tip: Tip; entries: Entry[] } {
  let discussion = context.roundEntries.reduce(discussionAfter, SILENCE);
  let tip = from;
  const entries = batch.drafts.map((draft) => {
    const data = { ...contentOf(draft, context), ...draft.data, ...readFromRound(draft, discussion) };
    const statement = { type: draft.type, stateVersion: draft.stateVersion, round: draft.round, data } as Statement;
    const entry = link(tip, statement, context.at);
    tip = { ...tip, seq: entry.seq, hash: entry.hash, head: headAfter(tip.head, entry) };
    if (entry.type === 'exchange.ended') discussion = { ...discussion, exchanges: entry.data.exchange };
    return entry;
  });
  const movesWriter = batch.writer.role === 'incident' && from.seq > 0;
  return { tip: movesWriter ? { ...tip, writer: { ...tip.writer, after: tip.hash } } : tip, entries };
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
  if (!content) throw new AppendRefused(`The content ${draft.content} of a ${draft.type} entry is not in the store.`);
  return content;
}

/** Only the record knows how far a round got: its last write may have raced the bump that ends it. */
function readFromRound(draft: Draft, discussion: Discussion): object {
  if (draft.type === 'acceptances.voided') return { acceptances: standingAcceptances(discussion.tally) };
  return draft.type === 'round.ended' ? { exchanges: discussion.exchanges } : {};
}
