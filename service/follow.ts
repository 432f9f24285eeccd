import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../protocol/record/entry.ts';
import { statusOf } from '../protocol/record/head.ts';
import { progressQuery } from '../workflows/messages.ts';
import { requireIncident } from './archive.ts';
import { incidentWorkflow, type Muster } from './muster.ts';
import { requireWorkflow } from './start.ts';

const POLL_MS = 40;
const POLLS_PER_LIVENESS_CHECK = 50;

/** Yields the entries after `afterSeq` as they are written, until the incident closes or waits on a person. */
export async function* followToRest(
  muster: Muster,
  id: string,
  afterSeq: number,
  signal?: AbortSignal,
): AsyncGenerator<Entry> {
  let seq = afterSeq;
  for (let quietPolls = 0; ; quietPolls += 1) {
    const resting = await isAtRest(muster, id, quietPolls % POLLS_PER_LIVENESS_CHECK === POLLS_PER_LIVENESS_CHECK - 1);
    for (const entry of await muster.store.records.read(id, { afterSeq: seq })) {
      seq = entry.seq;
      quietPolls = 0;
      yield entry;
    }
    if (resting) return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function isAtRest(muster: Muster, id: string, checkLiveness: boolean): Promise<boolean> {
  const { head } = (await requireIncident(muster, id)).tip;
  if (!head.closed && checkLiveness) await requireWorkflow(muster, id);
  if (!head.closed && statusOf(head) !== 'awaiting-human') return false;
  // The record alone cannot say whether evidence still waits in the inbox. After retention there is nothing to ask.
  const progress = await incidentWorkflow(muster, id)
    .query(progressQuery)
    .catch(() => null);
  return progress?.idle ?? head.closed;
}
