import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startIncident } from '../service/start.ts';
import { judge } from './rig/figures.ts';
import { cpuMs } from './rig/processes.ts';
import { ids, type Rig, until, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// The CPU time of the worker and of Temporal for the same incidents, with spans stored and every turn scored by the rule
// checks, and with neither. Rule agents make it the worst case: there is no model call for the cost to hide behind.

const WORKLOADS = { 'table/clinic': 80, 'wildfire/normal': 12 };
const OFF = { OTEL_SDK_DISABLED: 'true', MUSTER_JUDGE: 'off' };

/** Time for the last spans and counts to be written. */
const SETTLE_MS = 1_500;

async function runAll(rig: Rig, preset: string, names: string[]): Promise<void> {
  const loaded = await oneDecision(preset);
  const run = async (id: string, seed: number): Promise<void> => {
    await startIncident(rig.muster, { ...loaded, id, seed, by: 'bench' });
    await rig.entry(id, 'incident.closed');
  };
  await pMap(names, run, { concurrency: 4 });
  await until(async () => (await rig.muster.client.workflow.count("ExecutionStatus = 'Running'")).count === 0, 500);
  await sleep(SETTLE_MS);
}

/** By preset, for each incident. */
function cpuOf(settings: NodeJS.ProcessEnv): Promise<number[]> {
  return withRig(
    async (rig) => {
      const { pid } = await rig.worker();
      const costs: number[] = [];
      for (const [preset, count] of Object.entries(WORKLOADS)) {
        await runAll(rig, preset, ids(`warm-${costs.length}`, count / 2));
        const before = cpuMs(pid, rig.serverPid);
        await runAll(rig, preset, ids(`run-${costs.length}`, count));
        costs.push((cpuMs(pid, rig.serverPid) - before) / count);
      }
      return costs;
    },
    { settings },
  );
}

const [on, off] = [await cpuOf({}), await cpuOf(OFF)];
for (const [index, preset] of Object.keys(WORKLOADS).entries()) {
  const [withBoth = 0, without = 0] = [on[index], off[index]];
  const more = 100 * (withBoth / without - 1);
  const each = `${withBoth.toFixed(0)} ms an incident against ${without.toFixed(0)} ms`;
  judge(more <= 15, `${preset}: ${more.toFixed(0)}% more CPU with tracing and scoring (at most 15%): ${each}`);
}
