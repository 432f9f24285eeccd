import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { DispatchWorld } from '../../domains/dispatch/state.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { latestWorld } from '../../protocol/record/situation.ts';
import type { ScriptItem } from '../../protocol/scenario.ts';
import { packagePath } from '../../temporal/package-path.ts';
import type { Archive } from '../archive.ts';
import { Refusal } from '../refusal.ts';
import type { FleetScore, Scoreboard } from '../shapes/scoreboard.ts';
import { RecordCache } from '../viewing/cache.ts';
import { requireSeq } from '../viewing/seq.ts';
import { type Rerun, scoreOf } from './rerun.ts';

const ENTRIES_PER_READ = 1_000;
const COURSE = ['time.advanced', 'state.bumped', 'evidence.noted', 'incident.closing'] as const;

const reruns = new RecordCache<FleetScore>(100);

/** A dispatch incident at one entry, beside a single dispatcher who has had the same seed and evidence until then. */
export async function scoreboardAt(archive: Archive, id: string, asked: number | undefined): Promise<Scoreboard> {
  const { seq } = await requireSeq(archive, id, asked);
  const situation = await archive.store.situations.at(id, seq);
  const { setting, head, timeSeconds } = situation;
  if (setting.domain.id !== 'dispatch')
    throw new Refusal('not-found', `Only a dispatch incident has a scoreboard, and "${id}" is not one.`);

  const { script, closingSeconds } = await courseOf(archive, id, seq);
  const rerun: Rerun = {
    scenario: { ...setting.scenario, script },
    seed: setting.opening.seed,
    lastSeconds: closingSeconds ?? (head.closed ? null : timeSeconds),
    finishes: head.closed || closingSeconds !== null,
  };
  const key = [id, script.length, String(rerun.lastSeconds), String(rerun.finishes)];
  const dispatcher = await reruns.get(archive, key, () => oneAtATime(inThread, rerun));
  return { seq, fleet: scoreOf(latestWorld(situation) as DispatchWorld), dispatcher };
}

/** What came from outside the simulator, and when, and the time at which a person closed the incident. */
async function courseOf(
  { store }: Archive,
  id: string,
  seq: number,
): Promise<{ script: ScriptItem[]; closingSeconds: number | null }> {
  const script: ScriptItem[] = [];
  let closingSeconds: number | null = null;
  let atSeconds = 0;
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

const oneAtATime = pLimit(1);
let thread: Worker | undefined;

/** A city's day takes seconds. The thread is kept, since the slider asks often, but it never holds the process open. */
async function inThread(rerun: Rerun): Promise<FleetScore> {
  thread ??= new Worker(packagePath('dist', 'service', 'scoreboard', 'thread.js'));
  try {
    thread.ref();
    thread.postMessage(rerun);
    const [score] = await once(thread, 'message');
    thread.unref();
    return score;
  } catch (error) {
    void thread.terminate();
    thread = undefined;
    throw error;
  }
}
