import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startIncident } from '../service/incidents/start.ts';
import { judge } from './rig/figures.ts';
import { cpuMs } from './rig/processes.ts';
import { ids, type Rig, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// The CPU time of the worker and of Temporal for the same incidents, with spans stored and every turn sent to the local
// judge, and with neither. The judge's own process is left out.
// Rule agents make it the worst case: there is no model call for the cost to hide behind.
// The two run side by side, so that a machine whose speed drifts slows both alike.

const WORKLOADS = { 'table/clinic': 80, 'wildfire/normal': 12 };
const OFF = { OTEL_SDK_DISABLED: 'true', MUSTER_JUDGE: 'off' };

/** Time for the last spans and counts to be written. */
const SETTLE_MS = 1_500;

/** For each incident. */
async function cpuOf(rig: Rig, workerPid: number, preset: string, names: string[]): Promise<number> {
  const loaded = await oneDecision(preset);
  const run = async (id: string, seed: number): Promise<void> => {
    await startIncident(rig.muster, { ...loaded, id, seed, by: 'bench' });
    await rig.entry(id, 'incident.closed');
  };
  const before = cpuMs(workerPid, rig.serverPid);
  await pMap(names, run, { concurrency: 2 });
  await rig.rested();
  await sleep(SETTLE_MS);
  return (cpuMs(workerPid, rig.serverPid) - before) / names.length;
}

async function compare(rigs: Rig[]): Promise<void> {
  const sides = await pMap(rigs, async (rig) => ({ rig, pid: (await rig.worker()).pid }));
  for (const [preset, count] of Object.entries(WORKLOADS)) {
    const both = (name: string, size: number): Promise<number[]> =>
      pMap(sides, ({ rig, pid }) => cpuOf(rig, pid, preset, ids(`${name}-${count}`, size)));
    await both('warm', count / 2);
    const [on = 0, off = 0] = await both('run', count);
    const more = 100 * (on / off - 1);
    const each = `${on.toFixed(0)} ms an incident against ${off.toFixed(0)} ms`;
    judge(more <= 10, `${preset}: ${more.toFixed(0)}% more CPU with tracing and scoring (at most 10%): ${each}`);
  }
}

await withRig((on) => withRig((off) => compare([on, off]), { settings: OFF }));
