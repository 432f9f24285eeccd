// A real city's day, imported and run durably on an embedded server. It exits 1 if it misses a target.
// Usage: npm run compile && npx tsx bench/dispatch-day.ts CALLS.csv [MOST_CALLS]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dispatch } from '../domains/dispatch/domain.ts';
import { importCallsFile } from '../domains/dispatch/import/file.ts';
import type { Outcome } from '../domains/dispatch/outcome.ts';
import { openArchive } from '../features/index.ts';
import { verifyRecord } from '../features/records.ts';
import { exportRecord } from '../service/incidents/export.ts';
import { startIncident } from '../service/incidents/start.ts';
import { summarise } from '../service/incidents/summary.ts';
import { connectMuster, incidentWorkflow } from '../service/process/muster.ts';
import { work } from '../service/process/work.ts';
import { incidentHistories } from '../test/harness/history.ts';

const TARGET_SECONDS = 300;
/** A run rolls over at the end of the round in which it passes its bound. */
const EVENTS_PAST_BOUND = 200;

const [file, most] = process.argv.slice(2);
if (!file) throw new Error('Give a file of calls, as "muster import calls" reads it.');
const imported = (await importCallsFile(file, {})).scenario;
const script = imported.script.slice(0, most ? Number(most) : undefined);
const scenario = dispatch.scenarioSchema.parse({ ...imported, script });

const env = { ...process.env, MUSTER_DATA: await mkdtemp(join(tmpdir(), 'muster-day-')) };
const began = performance.now();
const muster = await connectMuster(await openArchive(env), env);
const worker = await work(muster);
try {
  await startIncident(muster, { id: 'day', by: 'bench', domain: dispatch, scenario });
  const before = process.cpuUsage();
  await incidentWorkflow(muster, 'day').result();
  const seconds = Math.round((performance.now() - began) / 1000);
  const { user, system } = process.cpuUsage(before);

  const summary = await summarise(muster, 'day');
  const { calls, served, honestPenalised, firstOnScene } = summary.outcome as Outcome;
  const runs: number[] = (await incidentHistories(muster, 'day')).map(({ events }) => events?.length ?? 0);
  const { valid, forecasts } = verifyRecord(await text(exportRecord(muster, 'day')), { domains: [dispatch] });
  console.table({
    ...{ calls, served, units: scenario.units.length, honestPenalised, rounds: summary.rounds.length },
    ...{ seconds, workerCpuSeconds: Math.round((user + system) / 1e6) },
    ...{ workflowRuns: runs.length, longestHistory: Math.max(...runs), valid, forecasts },
  });
  console.log(`Seconds to the first unit on scene, over the ${firstOnScene?.calls ?? 0} calls with a real time:`);
  console.table({ simulated: firstOnScene?.simulatedSeconds, real: firstOnScene?.recordedSeconds });

  const targets = {
    [`it ends within ${TARGET_SECONDS} s`]: seconds < TARGET_SECONDS,
    'every call is served': served === script.length,
    'history is bounded': Math.max(...runs) < scenario.limits.historyEvents + EVENTS_PAST_BOUND,
    'the record verifies': valid && forecasts === 'reproduced',
  };
  const missed = Object.entries(targets).filter(([, met]) => !met);
  for (const [target] of missed) console.log(`Missed: ${target}.`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await worker.stop();
  await muster.close();
  await rm(env.MUSTER_DATA, { recursive: true, force: true });
}
