import { statSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { reportEvidence } from '../service/incidents/report.ts';
import { startIncident } from '../service/incidents/start.ts';
import { judge, note } from './rig/figures.ts';
import { cpuMs, peakMegabytes } from './rig/processes.ts';
import { ids, type Rig, until, withRig } from './rig/rig.ts';
import { oneDecision, thresholdChange } from './rig/scenarios.ts';

// The worker's memory, and the CPU time of the worker and of Temporal for each item, at full size and at a tenth of it.
// The tenth is measured after a warm-up of the same size, so that the cost of starting does not flatter the ratio.

const AT_ONCE = 10;
const clinic = await oneDecision('table/clinic');

async function open(rig: Rig, id: string): Promise<void> {
  await startIncident(rig.muster, { ...clinic, id, by: 'bench', keepOpen: true });
  await rig.entry(id, 'plan.committed');
}

async function openMany(rig: Rig, name: string, count: number): Promise<void> {
  await pMap(ids(name, count), (id) => open(rig, id), { concurrency: AT_ONCE });
}

async function flood(rig: Rig, id: string, count: number): Promise<void> {
  await open(rig, id);
  const pieces = Array.from({ length: count }, (_none, number) => thresholdChange(number));
  await pMap(pieces, (piece) => reportEvidence(rig.muster, id, piece, 'bench'), { concurrency: AT_ONCE });
  const { incidents, records } = rig.muster.store;
  await until(async () => {
    // The senders overtake one another, so a rare piece finds its threshold set already and bumps nothing.
    const noted = await records.read(id, { types: ['evidence.noted'] });
    return (await incidents.find(id))?.tip.head.stateVersion === count + 1 - noted.length;
  }, 200);
}

async function measure(items: string, count: number, mostMegabytes: number, work: typeof flood): Promise<void> {
  await withRig(async (rig) => {
    const { pid } = await rig.worker();
    const costOf = async (name: string, size: number): Promise<{ worker: number; server: number }> => {
      const before = [cpuMs(pid), cpuMs(rig.serverPid)] as const;
      await work(rig, name, size);
      return { worker: (cpuMs(pid) - before[0]) / size, server: (cpuMs(rig.serverPid) - before[1]) / size };
    };
    await costOf('warm', count / 10);
    const [tenth, full] = [await costOf('tenth', count / 10), await costOf('full', count)];
    const ratio = (full.worker + full.server) / (tenth.worker + tenth.server);
    const megabytes = peakMegabytes(pid);
    const kilobytesIn = (file: string): string =>
      (statSync(join(rig.muster.settings.dataFolder, file)).size / 1000 / (1.2 * count)).toFixed(1);
    judge(
      megabytes <= mostMegabytes,
      `${count} ${items}: the worker peaks at ${megabytes.toFixed(0)} MB (at most ${mostMegabytes})`,
    );
    judge(ratio <= 1.5, `each costs ${ratio.toFixed(2)} times the CPU of one in ${count / 10} (at most 1.5)`);
    note(`Each takes ${full.worker.toFixed(1)} ms in the worker and ${full.server.toFixed(1)} ms in Temporal,`);
    note(`and ${kilobytesIn('muster.db')} kB in the store and ${kilobytesIn('temporal.db')} kB in Temporal's.`);
  });
}

await measure('open incidents', 1_000, 500, openMany);
await measure('pieces of evidence on one incident', 10_000, 500, flood);
