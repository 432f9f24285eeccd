import { median } from 'd3-array';
import pMap from 'p-map';
import { startIncident } from '../service/incidents/start.ts';
import { judge } from './rig/figures.ts';
import { type Rig, withRig } from './rig/rig.ts';
import { oneDecision } from './rig/scenarios.ts';

// The time for incidents in a row, while the local judge scores each one's round, and with no judge. Rule agents make it
// the worst case, since there is no model call to wait for. The two take turns, so that a drift in speed slows both.

const WORKLOADS = { 'table/clinic': 10, 'wildfire/normal': 3 };
const TURNS = 5;
const MOST_DELAY = 1.1;

async function timeOf(rig: Rig, preset: string, count: number, turn: number): Promise<number> {
  const loaded = await oneDecision(preset);
  const startedAt = performance.now();
  for (let seed = 1; seed <= count; seed += 1) {
    const id = `${loaded.domain.id}-${turn}-${seed}`;
    await startIncident(rig.muster, { ...loaded, id, seed, by: 'bench' });
    await rig.entry(id, 'plan.committed');
  }
  const elapsedMs = performance.now() - startedAt;
  await rig.rested();
  return elapsedMs / count;
}

async function compare(on: Rig, off: Rig): Promise<void> {
  await pMap([on, off], (rig) => rig.worker());
  for (const [preset, count] of Object.entries(WORKLOADS)) {
    const pairs: [number, number][] = [];
    for (let turn = 0; turn <= TURNS; turn += 1)
      pairs.push([await timeOf(on, preset, count, turn), await timeOf(off, preset, count, turn)]);
    const warm = pairs.slice(1);
    const ratio = median(warm, ([judged, alone]) => judged / alone) ?? Number.NaN;
    const baseline = `${median(warm, ([, alone]) => alone)?.toFixed(0)} ms to a commit with no judge`;
    judge(ratio <= MOST_DELAY, `${preset}: ${ratio.toFixed(2)} times (at most ${MOST_DELAY}) the ${baseline}`);
  }
}

await withRig((on) => withRig((off) => compare(on, off), { settings: { MUSTER_JUDGE: 'off' } }));
