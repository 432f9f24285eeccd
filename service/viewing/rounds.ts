import type { DataOf } from '../../protocol/record/entry.ts';
import type { Archive } from '../process/archive.ts';
import { RecordCache } from './cache.ts';

export interface RoundMark {
  round: number;
  stateVersion: number;
  startSeq: number;
  end: (DataOf<'round.ended'> & { seq: number }) | null;
}

const indexes = new RecordCache<{ readSeq: number; marks: RoundMark[] }>(200);

/** Every round as it stood at entry `seq`, which must be in the record. */
export async function roundsUpTo(archive: Archive, id: string, seq: number): Promise<RoundMark[]> {
  const index = await indexes.get(archive, [id], () => ({ readSeq: 0, marks: [] }));
  if (index.readSeq < seq) {
    const range = { afterSeq: index.readSeq, toSeq: seq, types: ['round.started', 'round.ended'] as const };
    for (const entry of await archive.store.records.read(id, range)) {
      // Another request may have taken it in while this one was reading.
      if (entry.seq <= index.readSeq) continue;
      const last = index.marks.at(-1);
      // Rounds never overlap, so an end belongs to the last start.
      if (entry.type === 'round.ended' && last) last.end = { ...entry.data, seq: entry.seq };
      else
        index.marks.push({ round: entry.round ?? 0, stateVersion: entry.stateVersion, startSeq: entry.seq, end: null });
    }
    index.readSeq = Math.max(index.readSeq, seq);
  }
  const marks = index.marks.slice(0, index.marks.findLastIndex(({ startSeq }) => startSeq <= seq) + 1);
  const last = marks.pop();
  return last ? [...marks, { ...last, end: last.end && last.end.seq <= seq ? last.end : null }] : [];
}
