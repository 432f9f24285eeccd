import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { STOP_SIGNALS } from '../../cli/exit.ts';
import { wholeNumber } from '../../cli/options.ts';
import { auditRun } from './audit.ts';
import { runChaos } from './run.ts';

const TARGETS = { full: { incidents: 200, faults: 50 }, short: { incidents: 16, faults: 10 } };
const PROBLEMS_SHOWN = 40;

const options = new Command('npm run chaos --')
  .description(
    'Runs incidents through the API while their processes, databases and workflows are struck, and audits every record.',
  )
  .option('--seed <n>', 'draws the incidents, the moves, the faults and the model errors', wholeNumber(0, 2 ** 32), 1)
  .option('--short', `aim for ${TARGETS.short.incidents} incidents and ${TARGETS.short.faults} faults`)
  .option('--incidents <n>', 'how many to run, beside their forks', wholeNumber(1, 10_000))
  .option('--faults <n>', 'how many faults to cause, of all kinds in turn', wholeNumber(0, 10_000))
  .option('--at-once <n>', 'incidents under way at a time', wholeNumber(1, 1_000), 16)
  .option('--patience <seconds>', 'give up when nothing has moved for this long', wholeNumber(1, 3_600), 180)
  .addOption(new Option('--store <kind>', 'the database').choices(['postgres', 'sqlite']).default('postgres'))
  .option('--unguarded', 'take the checks out of the append, to see the audit fail')
  .option('--keep', 'keep the databases and logs')
  .parse()
  .opts();

const asked = { ...(options.short ? TARGETS.short : TARGETS.full), ...options };
const folder = mkdtempSync(join(tmpdir(), 'muster-chaos-'));
const interruption = new AbortController();
for (const signal of STOP_SIGNALS) process.on(signal, () => interruption.abort(new Error(`Stopped by ${signal}.`)));
const seconds = () => Math.round(performance.now() / 1000);

function onStatus(done, faults) {
  if (done % 20 === 0) console.log(`${seconds()} s: ${done} incidents and ${faults} faults`);
}

/** Such as "3 closed, 1 waiting". */
const tally = (words) =>
  [...new Set(words)]
    .sort()
    .map((word) => `${words.filter((other) => other === word).length} ${word}`)
    .join(', ');

function report({ audits, faults, kinds, model, resentWrites, rollovers, problems }) {
  const entries = audits.flatMap((audit) => audit.entries);
  const dataOf = (type) => entries.filter((entry) => entry.type === type).map(({ data }) => data);
  const writes = audits.flatMap(({ answers }) => [...new Map(answers.map((one) => [one.id, one])).values()]);
  const forks = dataOf('incident.opened').filter(({ fork }) => fork).length;
  const clocked = audits.filter(({ start }) => start.speed);
  const clockMoves = clocked.flatMap((audit) => audit.entries).filter(({ type }) => type === 'time.advanced');
  const figures = {
    Incidents: `${audits.length}: ${tally(audits.map(({ end }) => end ?? 'unfinished'))}`,
    Forks: forks,
    Clocks: `${clocked.length}, which moved time ${clockMoves.length} times`,
    Domains: tally(audits.map(({ start }) => start.scenario.domain)),
    Agents: tally(audits.map(({ start }) => start.agents)),
    Faults: `${faults.length}: ${tally(faults)}`,
    'Model calls': `${model.calls}, of which ${model.failed} were failed`,
    Acknowledged: tally(writes.filter(({ status }) => status < 300).map(({ kind }) => kind)),
    Refused: tally(writes.filter(({ status }) => status >= 300).map(({ kind }) => kind)),
    'Writes resent': resentWrites,
    Rounds: tally(dataOf('round.ended').map(({ outcome }) => outcome)),
    Escalations: tally(dataOf('escalation.raised').map(({ cause }) => cause)),
    Rollovers: rollovers,
    Entries: entries.length,
    Seconds: seconds(),
  };
  for (const [name, figure] of Object.entries(figures)) console.log(`${name.padEnd(14)} ${figure}`);

  const decisions = dataOf('escalation.decided').length;
  const bumps = dataOf('state.bumped').filter(({ source }) => source === 'person').length;
  const misses = [
    ...auditRun({ incidents: audits.length - forks, faults, kinds, model, decisions, bumps }, asked),
    ...problems,
  ];
  for (const miss of misses.slice(0, PROBLEMS_SHOWN)) console.log(`MISS ${miss}`);
  console.log(`Seed ${asked.seed}: ${misses.length} misses.`);
  return misses.length === 0;
}

console.log(`Seed ${asked.seed}: ${asked.incidents} incidents and ${asked.faults} faults.`);
try {
  process.exitCode = report(await runChaos({ ...asked, folder, interrupted: interruption.signal, onStatus })) ? 0 : 1;
} catch (error) {
  if (!interruption.signal.aborted) throw error;
  console.log(error.message);
  process.exitCode = 1;
} finally {
  if (options.keep) console.log(`The databases and logs are in ${folder}.`);
  else rmSync(folder, { recursive: true, force: true });
}
