import type { DataOf, Entry } from '../../protocol/record/entry.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ScriptItem } from '../../protocol/scenario.ts';
import type { Archive } from '../../service/process/archive.ts';
import { RecordCache } from '../../service/viewing/cache.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import { type RerunScore, rerunJob, scoreJob } from './scoreboard-jobs.ts';

const ENTRIES_PER_READ = 1_000;
const COURSE = ['time.advanced', 'state.bumped', 'evidence.noted', 'incident.closing'] as const;

const reruns = new RecordCache<RerunScore>(100);

/** An incident at one entry, beside a baseline that has had the same seed and evidence until then. Both are measured to one moment. */
export async function scoreboardAt(
  archive: Archive,
  id: string,
  asked: number | undefined,
): Promise<{ seq: number; seconds: number; fleet: object | undefined; dispatcher: object }> {
  const { seq } = await requireSeq(archive, id, asked);
  const { opening, head, timeSeconds } = await archive.store.ledgers.at(id, { seq });
  if (!archive.domains.find(({ id }) => id === opening.domain)?.comparison?.scoreboard)
    throw new Refusal(
      'not-found',
      `The domain of "${id}" has no scoreboard. Of the built-in ones, only a dispatch incident has one.`,
    );

  const { script, closingSeconds } = await courseOf(archive, opening, seq);
  const rerun = {
    script,
    lastSeconds: closingSeconds ?? (head.closed ? null : timeSeconds),
    finishes: head.closed,
    timeSeconds,
  };
  const key = [id, script.length, String(rerun.lastSeconds), String(rerun.finishes), timeSeconds];
  const { simulators } = archive;
  const { seconds, score: dispatcher } = await reruns.get(archive, key, () =>
    simulators.run(rerunJob, id, rerun, { at: { seq: 1 }, lane: 'long' }),
  );
  const fleet = await simulators.run(scoreJob, id, seconds, { at: { seq }, lane: 'reading' });
  return { seq, seconds, fleet, dispatcher };
}

/** What came from outside the simulator, and when, and the time at which a person closed the incident. */
async function courseOf(
  { store }: Archive,
  { incidentId: id, fork }: DataOf<'incident.opened'>,
  seq: number,
): Promise<{ script: ScriptItem[]; closingSeconds: number | null }> {
  const script: ScriptItem[] = [];
  let closingSeconds: number | null = null;
  let atSeconds = 0;
  for (const happening of fork?.start.past ?? []) {
    if ('toSeconds' in happening) atSeconds = happening.toSeconds;
    if ('evidence' in happening && !happening.evidence.id.startsWith('system:'))
      script.push({ atSeconds, evidence: happening.evidence });
  }
  let entries: Entry[] = [];
  do {
    const scan = { after: entries.at(-1)?.seq ?? 0, before: seq + 1, types: COURSE, limit: ENTRIES_PER_READ };
    entries = await store.lookups.entries(id, { ...scan, order: 'asc' });
    for (const { type, data } of entries) {
      if (type === 'time.advanced') atSeconds = data.toSeconds;
      else if (type === 'incident.closing') closingSeconds = atSeconds;
      else if ('evidence' in data && data.source !== 'system') script.push({ atSeconds, evidence: data.evidence });
    }
  } while (entries.length === ENTRIES_PER_READ);
  return { script, closingSeconds };
}
