// A fork in the last round of a day of calls, against one in its first: from the request until the fork's own round starts.
// Usage: npm run compile && npx tsx bench/fork.ts [CALLS.csv]. With no file, it draws a day of a city's size.
import { dispatch } from '../domains/dispatch/domain.ts';
import { importCallsFile } from '../domains/dispatch/import/file.ts';
import type { DispatchScenario } from '../domains/dispatch/scenario.ts';
import { InProcessIncident } from '../service/in-process/incident.ts';
import { forkIncident } from '../service/incidents/fork.ts';
import { trialJob } from '../simulator/checks.ts';
import { spreadFleet } from './dispatch/fleets.ts';
import { elapsedMs, judge, median, note } from './rig/figures.ts';
import { until, withRig } from './rig/rig.ts';
import { keep } from './rig/stores.ts';

const TARGET_RATIO = 3;
const SAMPLES = 5;
const DRAWN = { calls: 340, units: 134, squareKmPerUnit: 1 };
const DAY_SECONDS = 86_400;
const POLL_MS = 10;

async function dayOf(file: string | undefined): Promise<DispatchScenario> {
  if (file) return dispatch.scenarioSchema.parse((await importCallsFile(file, {})).scenario);
  const fleet = spreadFleet(DRAWN.units, DRAWN.squareKmPerUnit, 1);
  const demand = { calls: DRAWN.calls, meanGapSeconds: Math.round(DAY_SECONDS / DRAWN.calls) };
  return dispatch.scenarioSchema.parse({ ...fleet, demand, limits: { rounds: 100_000, unattended: true } });
}

const scenario = await dayOf(process.argv[2]);
const day = await new InProcessIncident({ domain: dispatch, scenario }).run();
if (!day.situation.head.closed) throw new Error('The day waits for a person, and so has no end to fork at.');
const starts = day.entries.flatMap(({ type, seq }) => (type === 'round.started' ? seq : []));

await withRig(async ({ muster, worker }) => {
  const { store } = muster;
  await keep(muster, 'day', day);
  // Any job leaves the snapshots that a worker would have left as it ran the day.
  await muster.simulators.run(trialJob, 'day', { id: 'none', kind: 'none' });
  await worker();

  const has = async (id: string, type: 'round.started' | 'round.ended'): Promise<boolean> =>
    (await store.records.read(id, { types: [type], limit: 1 })).length > 0;
  let forks = 0;
  async function forkAt(at = 1): Promise<number> {
    const id = `fork-${++forks}`;
    const ms = await elapsedMs(async () => {
      // Its clock stands still, so it holds this one round and then leaves the machine to the next.
      await forkIncident(muster, 'day', { id, at, speed: 0, by: 'bench' });
      await until(() => has(id, 'round.started'), POLL_MS);
    });
    await until(() => has(id, 'round.ended'));
    return ms;
  }

  await forkAt(starts[0]);
  const [early, late]: [number[], number[]] = [[], []];
  // Each sample is at another entry, so that no cache has it.
  for (let sample = 1; sample <= SAMPLES; sample++) {
    early.push(await forkAt(starts[sample - 1]));
    late.push(await forkAt(starts.at(-sample)));
  }
  const ratio = median(late) / median(early);
  note(
    `${scenario.units.length} units, ${starts.length} rounds, ${day.entries.length} entries. Medians of ${SAMPLES}.`,
  );
  judge(
    ratio <= TARGET_RATIO,
    `a fork at the start ${median(early).toFixed(0)} ms, at the end ${median(late).toFixed(0)} ms, ${ratio.toFixed(2)} times (target: at most ${TARGET_RATIO})`,
  );
});
