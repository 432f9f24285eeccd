import { text } from 'node:stream/consumers';
import { dispatch } from '../domains/dispatch/domain.ts';
import { importCallsFile } from '../domains/dispatch/import/file.ts';
import type { Outcome } from '../domains/dispatch/outcome.ts';
import { verifyRecord } from '../features/records.ts';
import { InProcessIncident } from '../service/in-process/incident.ts';
import { exportRecord } from '../service/incidents/export.ts';
import { startIncident } from '../service/incidents/start.ts';
import { summarise } from '../service/incidents/summary.ts';
import { lacksPublicData, publicData } from '../test/harness/files.ts';
import { incidentHistories } from '../test/harness/history.ts';
import { elapsedMs, judge, note } from './rig/figures.ts';
import { withRig } from './rig/rig.ts';

// A real city's day, run durably under default settings, beside the same day in one process with no store and no Temporal.
// Usage: npx tsx bench/dispatch-day.ts [CALLS.csv [MOST_CALLS]]

const MOST_TIMES = 5;
/** A run rolls over at the end of the round in which it passes its bound. */
const EVENTS_PAST_BOUND = 200;

const [given, most] = process.argv.slice(2);
if (!given && lacksPublicData) {
  note('Skipped. Give a file of calls, as "muster import calls" reads it.');
  process.exit(0);
}
const imported = (await importCallsFile(given || publicData('calls', 'sf_fire_calls_2020-04-18.csv'), {})).scenario;
const script = imported.script.slice(0, most ? Number(most) : undefined);
const loaded = { domain: dispatch, scenario: dispatch.scenarioSchema.parse({ ...imported, script }) };

const aloneMs = await elapsedMs(() => new InProcessIncident(loaded).run());
await withRig(async (rig) => {
  const { muster } = rig;
  await rig.worker();
  const durableMs = await elapsedMs(async () => {
    await startIncident(muster, { ...loaded, id: 'day', by: 'bench' });
    await rig.entry('day', 'incident.closed');
  });
  const seconds = `${(durableMs / 1000).toFixed(1)} s against ${(aloneMs / 1000).toFixed(1)} s`;
  const times = durableMs / aloneMs;
  judge(times <= MOST_TIMES, `${times.toFixed(1)} times the day in one process (at most ${MOST_TIMES}): ${seconds}`);

  const { outcome, rounds } = await summarise(muster, 'day');
  const { served, firstOnScene } = outcome as Outcome;
  judge(served === script.length, `${served} of ${script.length} calls served, in ${rounds.length} rounds`);
  const runs: number[] = (await incidentHistories(muster, 'day')).map(({ events }) => events?.length ?? 0);
  judge(
    Math.max(...runs) < loaded.scenario.limits.historyEvents + EVENTS_PAST_BOUND,
    `the longest of ${runs.length} histories has ${Math.max(...runs)} events`,
  );
  const { valid, forecasts } = verifyRecord(await text(exportRecord(muster, 'day')), { domains: [dispatch] });
  judge(valid && forecasts === 'reproduced', 'the record verifies, with its forecasts');
  note(`Seconds to the first unit on scene, over the ${firstOnScene?.calls ?? 0} calls with a real time:`);
  console.table({ simulated: firstOnScene?.simulatedSeconds, real: firstOnScene?.recordedSeconds });
});
