import { judge, median, note } from './rig/figures.ts';
import { LONG_ENTRIES, negotiate, serve } from './rig/stores.ts';

// Requests to a store of 1,000 incidents, one of them of 20,000 entries, beside the same requests to a store of 10.

const TARGET_RATIO = 2;
const WARM_UP = 100;
const SAMPLES = 300;

const small = await negotiate(0);
const few = await serve(10, small, small);
const many = await serve(1_000, small, await negotiate(LONG_ENTRIES));
try {
  note(`10 incidents of ${few.entries} entries, against 1,000 with one of ${many.entries}. Medians of ${SAMPLES}.`);
  note(`first reading of the long incident: ${(await many.timeMs('/incidents/subject/state')).toFixed(0)} ms`);
  for (const path of [
    '/incidents',
    '/incidents/subject',
    '/incidents/subject/state',
    '/incidents/subject/entries?order=desc&limit=20',
  ]) {
    const pairs: [number, number][] = [];
    // Taking turns spreads the machine's other work over both.
    for (let count = -WARM_UP; count < SAMPLES; count++) pairs.push([await few.timeMs(path), await many.timeMs(path)]);
    const [fewMs = 0, manyMs = 0] = [0, 1].map((side) => median(pairs.slice(WARM_UP).map((pair) => pair[side] ?? 0)));
    const ratio = manyMs / fewMs;
    judge(
      ratio <= TARGET_RATIO,
      `${path}: ${fewMs.toFixed(2)} ms, ${manyMs.toFixed(2)} ms, ${ratio.toFixed(2)} times (target: at most ${TARGET_RATIO})`,
    );
  }
  const jumps: number[] = [];
  for (let seq = LONG_ENTRIES; seq > 0; seq -= 397)
    jumps.push(await many.timeMs(`/incidents/subject/state?seq=${seq}`));
  note(`the state at an entry not asked for before: ${median(jumps).toFixed(1)} ms`);
} finally {
  await Promise.all([few.close(), many.close()]);
}
