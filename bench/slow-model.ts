import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startIncident } from '../service/incidents/start.ts';
import { startModelServer } from '../test/harness/model-server.ts';
import { judge, median } from './rig/figures.ts';
import { ids, type Rig, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// From the start of an incident to its commit, with a model that takes 2 s a call, beside the time that the calls which
// had to follow one another take by themselves.

const CALL_MS = 2_000;
const RUNS = 3;
const TARGETS = { 'table/clinic': 1.05, 'wildfire/normal': 1.08 };

async function decide(rig: Rig, preset: string, id: string, seed: number): Promise<{ ms: number; inSequence: number }> {
  const [loaded, startedAt] = [await oneDecision(preset), Date.now()];
  await startIncident(rig.muster, { ...loaded, id, seed, agents: 'claude', by: 'bench' });
  await rig.entry(id, 'incident.closed');
  const { store } = rig.muster;
  const { length: exchanges } = await store.records.read(id, { types: ['exchange.ended'] });
  let inSequence = 0;
  for (let exchange = 1; exchange <= exchanges; exchange++) {
    const steps = await store.steps.finished({ incidentId: id, round: 1, exchange });
    inSequence += Math.max(0, ...steps.map(({ step, result }) => (result.usage?.modelCalls ? step : 0)));
  }
  return { ms: Date.parse((await rig.entry(id, 'plan.committed')).at) - startedAt, inSequence };
}

const model = await startModelServer(() => sleep(CALL_MS));
await withRig(async (rig) => {
  await rig.worker(model.env);
  for (const [preset, target] of Object.entries(TARGETS)) {
    // The first warms the worker up. Each has a seed of its own, so that none can reuse another's work.
    const names = ids(preset.replace('/', '-'), RUNS + 1);
    const [, ...runs] = await pMap(names, (id, index) => decide(rig, preset, id, index + 1), { concurrency: 1 });
    const ratio = median(runs.map(({ ms, inSequence }) => ms / (inSequence * CALL_MS)));
    const each = runs.map(({ ms, inSequence }) => `${ms} ms for ${inSequence}`).join(', ');
    judge(ratio <= target, `${preset}: ${ratio.toFixed(2)} times its calls in sequence (at most ${target}): ${each}`);
  }
}).finally(() => model.close());
