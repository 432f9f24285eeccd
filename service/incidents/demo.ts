import type { Muster } from '../process/muster.ts';
import { loadPreset } from '../scenario/load.ts';
import { startIncident } from './start.ts';

const DEMO_PRESET = 'wildfire/wind-shift';

/** Slow enough for a person to open the console and follow it: its two hours take eight minutes. */
const DEMO_TIMING = { paceMs: 2_000, speed: 15 };

/** A new one each time, since that of the last start will have run its course. */
export async function startDemo(muster: Muster): Promise<string> {
  let number = 1;
  while (await muster.store.incidents.find(`demo-${number}`)) number += 1;
  const id = `demo-${number}`;
  const loaded = await loadPreset(DEMO_PRESET, muster.domains);
  await startIncident(muster, { ...loaded, id, by: 'demo', ...DEMO_TIMING, keepOpen: true });
  return id;
}
