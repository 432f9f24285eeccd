import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { STOP_SIGNALS } from '../../cli/exit.ts';
import { wholeNumber } from '../../cli/options.ts';
import { auditRun } from './audit.ts';
import { runChaos } from './run.ts';

const TARGETS = { full: { incidents: 200, kills: 50 }, short: { incidents: 10, kills: 4 } };
const PROBLEMS_SHOWN = 40;

const options = new Command('npm run chaos --')
  .description('Runs incidents through the API while their processes are killed, and audits every record.')
  .option('--seed <n>', 'draws the incidents, the moves, the kills and the model faults', wholeNumber(0, 2 ** 32), 1)
  .option('--short', `aim for ${TARGETS.short.incidents} incidents and ${TARGETS.short.kills} kills`)
  .option('--incidents <n>', 'how many to run; fewer than the target is a miss', wholeNumber(1, 10_000))
  .option('--kills <n>', 'how many processes to kill; fewer than the target is a miss', wholeNumber(0, 10_000))
  .option('--at-once <n>', 'incidents under way at a time', wholeNumber(1, 1_000), 16)
  .option('--patience <seconds>', 'give up when nothing has moved for this long', wholeNumber(1, 3_600), 180)
  .option('--forgetful', 'wipe the database of Temporal at each kill, to see the audit fail')
  .option('--keep', 'keep the databases and logs')
  .parse()
  .opts();

const target = options.short ? TARGETS.short : TARGETS.full;
const asked = { ...target, ...options };
const folder = mkdtempSync(join(tmpdir(), 'muster-chaos-'));
const interruption = new AbortController();
for (const signal of STOP_SIGNALS) process.on(signal, () => interruption.abort(new Error(`Stopped by ${signal}.`)));
const seconds = () => Math.round(performance.now() / 1000);

function onStatus(done, kills) {
  if (done % 20 === 0) console.log(`${seconds()} s: ${done} incidents and ${kills} kills`);
}

/** Such as "3 closed, 1 waiting". */
const tally = (words) =>
  [...new Set(words)]
    .sort()
    .map((word) => `${words.filter((other) => other === word).length} ${word}`)
    .join(', ');

function report({ audits, kills, model, resentWrites, rollovers, problems }) {
  const entries = audits.flatMap((audit) => audit.entries);
  const dataOf = (type) => entries.filter((entry) => entry.type === type).map(({ data }) => data);
  const writes = audits.flatMap(({ answers }) => [...new Map(answers.map((one) => [one.id, one])).values()]);
  const figures = {
    Incidents: `${audits.length}: ${tally(audits.map(({ end }) => end ?? 'unfinished'))}`,
    Domains: tally(audits.map(({ start }) => start.scenario.domain)),
    Agents: tally(audits.map(({ start }) => start.agents)),
    Kills: `${kills.length}: ${tally(kills)}`,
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
  const misses = [...auditRun({ incidents: audits.length, kills, model, decisions, bumps }, target), ...problems];
  for (const miss of misses.slice(0, PROBLEMS_SHOWN)) console.log(`MISS ${miss}`);
  console.log(`Seed ${asked.seed}: ${misses.length} misses.`);
  return misses.length === 0;
}

console.log(`Seed ${asked.seed}: ${asked.incidents} incidents and ${asked.kills} kills.`);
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
