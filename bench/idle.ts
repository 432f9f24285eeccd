import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startIncident } from '../service/incidents/start.ts';
import { judge, note } from './rig/figures.ts';
import { cpuMs, peakMegabytes } from './rig/processes.ts';
import { ids, until, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// The memory of one worker that opens 10,000 incidents and then looks after them. Each is a fleet that waits for its first
// call, with a live workflow. They hold no round, since `scale` measures that.

const COUNT = Number(process.argv[2] ?? 10_000);
const MOST_MEGABYTES = 700;
const AT_ONCE = 10;
const WATCHED_MS = 20_000;

const { domain, scenario } = await oneDecision('dispatch/one-ambulance');
const fleet = { domain, scenario: domain.scenarioSchema.parse({ ...scenario, demand: undefined }) };

await withRig(async (rig) => {
  const { pid } = await rig.worker();
  const open = async (id: string): Promise<void> => {
    await startIncident(rig.muster, { ...fleet, id, by: 'bench', keepOpen: true });
    await rig.entry(id, 'round.skipped');
  };
  await pMap(ids('idle', COUNT), open, { concurrency: AT_ONCE });
  await until(async () => (await rig.muster.store.epochs.unfinished()).every(({ resting }) => resting), 2_000);

  const before = cpuMs(pid, rig.serverPid);
  await sleep(WATCHED_MS);
  const share = (cpuMs(pid, rig.serverPid) - before) / WATCHED_MS;
  const { count } = await rig.muster.client.workflow.count("ExecutionStatus = 'Running'");
  const megabytes = peakMegabytes(pid);
  judge(
    count === COUNT && megabytes <= MOST_MEGABYTES,
    `${count} idle incidents: the worker peaks at ${megabytes.toFixed(0)} MB (at most ${MOST_MEGABYTES})`,
  );
  note(`At rest, it and Temporal use ${(100 * share).toFixed(0)}% of a core.`);
});
