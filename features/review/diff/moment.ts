import { defineJob } from '../../../protocol/job.ts';
import { planInForce } from '../../../protocol/record/ledger.ts';
import { latestWorld, type Situation, situationAfter } from '../../../protocol/record/situation.ts';
import { sharedView } from '../../../protocol/view.ts';
import { type Archive, requireIncident } from '../../../service/process/archive.ts';
import { ancestorsOf } from '../../../service/viewing/lineage.ts';
import type { WorldAtTime } from './shapes.ts';

/** @public A simulator thread imports it. */
export const pictureJob = defineJob(
  import.meta.url,
  function pictureAt(situation: Situation, toSeconds: number): unknown {
    const { stateVersion } = situation.head;
    const moved =
      toSeconds > situation.timeSeconds
        ? situationAfter(situation, { type: 'time.advanced', stateVersion, round: null, data: { toSeconds } })
        : situation;
    const world = latestWorld(moved);
    const shared = sharedView(moved, world);
    return (
      moved.setting.domain.picture?.(world, shared, planInForce(moved)?.plan ?? null) ?? { world, sharedView: shared }
    );
  },
);

/**
 * A branch's world at a simulated time, even between two entries. Before a fork began, that is its parent's. Beyond the end
 * of its record, it is the world at that end.
 */
export async function worldAt(archive: Archive, id: string, atSeconds: number, secrets: boolean): Promise<WorldAtTime> {
  const own = await requireIncident(archive, id);
  const lineage = [own, ...(await ancestorsOf(archive, own))];
  const incident = lineage.find(({ setup }) => (setup.fork?.timeSeconds ?? 0) <= atSeconds) ?? own;
  const moves = await archive.store.records.read(incident.id, { toSeq: incident.tip.seq, types: ['time.advanced'] });
  const next = moves.find(({ data }) => 'toSeconds' in data && data.toSeconds > atSeconds);
  const seq = next ? next.seq - 1 : incident.tip.seq;
  const { timeSeconds } = await archive.store.ledgers.at(incident.id, { seq });
  const shownSeconds = next && secrets ? Math.max(timeSeconds, atSeconds) : timeSeconds;
  const picture = secrets
    ? await archive.simulators.run(pictureJob, incident.id, shownSeconds, { at: { seq }, lane: 'reading' })
    : null;
  return { incidentId: incident.id, seq, timeSeconds: shownSeconds, picture };
}
