import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { openArchive } from '../../features/index.ts';
import { parentProblem } from '../../protocol/verify/parent.ts';
import { verifyRecord } from '../../sdk/index.ts';
import { seeded } from '../simulation/random.ts';
import { auditIncident, endOf } from './audit.ts';
import { drawCases } from './cases.ts';
import { faultsOf } from './faults.ts';
import { startFlakyModel } from './flaky-model.ts';
import { startFleet } from './fleet.ts';
import { watchTemporal } from './leftovers.ts';
import { Line } from './line.ts';
import { Operator } from './operator.ts';
import { Saboteur } from './saboteur.ts';
import { STORES } from './stores.ts';

const READING_MS = 120_000;

/** Runs the incidents under fire, lets them settle, and audits them. It ends every process that it started. */
export async function runChaos(options) {
  const { folder, seed, incidents, faults, atOnce, patience, unguarded, interrupted, onStatus } = options;
  const cases = await drawCases(seed, incidents);
  const token = randomBytes(24).toString('hex');
  const model = await startFlakyModel(seeded(`${seed}/model`));
  const store = await STORES[options.store](folder);
  const control = unguarded && { NODE_OPTIONS: `--import ${new URL('unguarded.mjs', import.meta.url)}` };
  const fleet = await startFleet(folder, { ...model.env, ...store.env, ...control, MUSTER_ADMIN_TOKEN: token });
  const temporal = watchTemporal(fleet.temporalAddress);

  const giveUp = new AbortController();
  const { signal } = giveUp;
  setMaxListeners(0, signal);
  interrupted.addEventListener('abort', () => giveUp.abort());
  const stalled = setTimeout(() => giveUp.abort(new Error(`nothing moved for ${patience} s`)), patience * 1000);
  const onProgress = () => stalled.refresh();

  const line = new Line({ origin: fleet.origin, token, signal });
  const moves = cases
    .flatMap((one) => [one, one.fork ?? []].flat())
    .reduce((sum, one) => sum + 1 + one.moves.length, 0);
  const saboteur = new Saboteur({ faults, moves, signal });
  const parents = cases.map((one) => new Operator(one, { line, saboteur, signal, onProgress }));
  const operators = parents.flatMap((parent) => [parent, parent.fork ?? []].flat());
  const random = seeded(`${seed}/faults`);
  const strikes = faultsOf({ fleet, store, temporal, line, random, signal });
  const problems = [];
  let archive;
  let listening = null;
  let busy = [];
  try {
    try {
      let done = 0;
      const operate = (operator) => operator.run().then(() => onStatus(++done, saboteur.struck.length));
      await Promise.all([saboteur.run(strikes, random), pLimit(atOnce).map(parents, operate)]);
      const onBusy = (ids) => {
        busy = ids;
      };
      archive = await openArchive(fleet.env);
      const watching = { store: archive.store, signal, onProgress, onBusy };
      // Evidence that was still on its way may take an incident out of its wait, and on to an agreement.
      await temporal.settled(watching);
      await pLimit(atOnce).map(operators, (operator) => operator.seeOut());
      listening = await temporal.settled(watching);
    } catch (error) {
      interrupted.throwIfAborted();
      giveUp.abort(error);
      problems.push(`gave up: ${signal.reason.message}`, ...busy.map((id) => `unfinished: ${id} has not come to rest`));
    }

    const reader = new Line({ origin: fleet.origin, token, signal: AbortSignal.timeout(READING_MS) });
    const started = operators.filter((operator) => operator.started);
    const audits = await pLimit(1).map(started, (operator) => audit(operator, reader, listening));
    problems.push(
      ...audits.flatMap((one) => [...one.problems, ...problemsAsFork(one, audits)]),
      ...[...line.faults, ...reader.faults].map((fault) => `fault: ${fault}`),
      ...(await temporal.failed()).map((id) => `fault: workflow ${id} failed`),
      ...fleet.members.flatMap(({ role, crashes }) => crashes.map((words) => `fault: a ${role} crashed: ${words}`)),
    );
    const { resentWrites } = line;
    const rollovers = await temporal.rollovers();
    return {
      problems,
      audits,
      faults: saboteur.struck,
      kinds: Object.keys(strikes),
      model: model.tally,
      resentWrites,
      rollovers,
    };
  } finally {
    clearTimeout(stalled);
    giveUp.abort();
    await temporal.close();
    await Promise.all([fleet.stop(), model.close(), archive?.close()]);
    store.remove();
  }
}

async function audit(operator, reader, listening) {
  const { id, start, answers } = operator;
  const { status, text } = await reader.send('GET', `/incidents/${id}/record`);
  const lines = status === 200 ? text.trim().split('\n') : [];
  const entries = lines.slice(0, -1).map((line) => JSON.parse(line));
  const { error, forecasts } = verifyRecord(text);
  const end = endOf(entries);
  const problems = [
    ...auditIncident(entries, operator),
    error && `verify: entry ${error.seq} is bad: ${error.problem}`,
    !error && forecasts !== 'reproduced' && 'verify: its forecasts are unchecked',
    end === 'waiting' && listening?.includes(id) === false && 'unfinished: no workflow waits for the person',
    end === 'closed' && listening?.includes(id) && 'unfinished: its workflow outlives it',
  ];
  return { start, answers, entries, end, problems: problems.filter(Boolean).map((problem) => `${id}: ${problem}`) };
}

/** What `muster verify --parent` would say. */
function problemsAsFork({ start, entries: [first] }, audits) {
  const parent = audits.find((other) => other.start.id === first?.data.forkedFrom?.incidentId);
  const problem = parent && parentProblem(first.data, parent.entries);
  return problem ? [`${start.id}: verify: ${problem}`] : [];
}
