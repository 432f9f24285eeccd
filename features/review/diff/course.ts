import { pastLength } from '../../../protocol/fork/start.ts';
import type { DataOf, Entry } from '../../../protocol/record/entry.ts';
import { type Archive, requireIncident } from '../../../service/process/archive.ts';
import { ancestorsOf } from '../../../service/viewing/lineage.ts';

/** The entries of one incident that lie on the way to a branch. */
export interface Leg {
  opening: DataOf<'incident.opened'>;
  /** After the opening. */
  entries: Entry[];
  /** The entry at which the next leg forks from it. */
  forkSeq: number | null;
}

/** From the first ancestor that is still there to the incident itself. */
export async function legsOf(archive: Archive, id: string): Promise<Leg[]> {
  const incident = await requireIncident(archive, id);
  const legs: Leg[] = [];
  let forkSeq: number | null = null;
  for (const { id: own, setup } of [incident, ...(await ancestorsOf(archive, incident))]) {
    const record = await archive.store.records.readWhole(own);
    const [first] = record as [Entry<'incident.opened'>];
    legs.unshift({
      opening: first.data,
      entries: record.slice(1, forkSeq === null ? undefined : pastLength(record, forkSeq)),
      forkSeq,
    });
    forkSeq = setup.fork?.from.seq ?? null;
  }
  return legs;
}
