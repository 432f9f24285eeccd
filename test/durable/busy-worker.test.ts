import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readHistory } from '../../features/history/read.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { Keeper } from '../../service/resuming/keeper.ts';
import { trialJob } from '../../simulator/checks.ts';
import { asOwn, ownDomain } from '../harness/config.ts';
import { scratch } from '../harness/files.ts';
import { incidentHistories } from '../harness/history.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';

describe('a busy worker does not make itself busier', () => {
  it('commits a domain whose forecasts outlast a heartbeat, asks each once, and does not touch its neighbour', async () => {
    const log = join(scratch(), 'forecasts');
    const slow = `forecast(view, plan) {
      fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify([view, plan]) + '\\n');
      const isFirst = !globalThis.hasForecast;
      globalThis.hasForecast = true;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, isFirst ? 4000 : 40);
      return table.forecast(view, plan);
    }`;
    const model = await modelServer();
    const rig = await openMuster({ env: { ...model.env, ...ownDomain(slow) } });
    await rig.start('slow', asOwn({ ...CLINIC, limits: { turnTimeoutMs: 3_000 } }));
    await eventually(() => expect(existsSync(log)).toBe(true));
    await rig.start('neighbour', CLINIC, { agents: 'claude' });

    for (const id of ['neighbour', 'slow']) {
      await rig.until(id, { status: 'closed', rounds: [{ outcome: 'committed' }] });
      expect(await rig.entries(id, 'turn.failed')).toEqual([]);
    }
    const attempts = await rig.muster.store.attempts.list({ incidentId: 'neighbour' });
    expect(attempts.map(({ attempt }) => attempt)).toEqual(model.requests.map(() => 1));
    const asked = readFileSync(log, 'utf8').trim().split('\n');
    // Each thread has its own memory, and an incident may move to another while its own is lent to a neighbour.
    expect(asked.length).toBeLessThanOrEqual(2 * new Set(asked).size);
  });

  it('reads a backlog of thousands of pieces of evidence in order, with a bounded number of signals', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await rig.until('i', { status: 'agreed' });
    await rig.stopWorker();
    const sent = Array.from({ length: 2_000 }, (_, n) => `e${n}`);
    for (const id of sent) await reportEvidence(rig.muster, 'i', budgetNeeds(id, 45), 'operator');
    const [{ events }] = await incidentHistories(rig.muster, 'i');
    // A keeper that finds the incident standing still tells it once more of what waits.
    const keeper = new Keeper(rig.muster, 'i');
    for (let sweep = 0; sweep < 9; sweep++) await keeper.sweep(new AbortController().signal);
    const [retold] = await incidentHistories(rig.muster, 'i');
    expect(retold.events.length - events.length).toBe(LIMITS.signalledBacklog);
    await rig.restartWorker();

    await eventually(async () => expect((await rig.muster.store.requests.pending('i')).size).toBe(0));
    expect((await rig.entries('i', 'evidence.noted')).map(({ data }) => data.evidence.id)).toEqual(sent);
    expect(events.filter((event) => event.workflowExecutionSignaledEventAttributes).length).toBeLessThanOrEqual(
      LIMITS.signalledBacklog,
    );
    expect(await incidentHistories(rig.muster, 'i')).toContainEqual({ events: expect.arrayContaining([events[0]]) });
  });

  it('starts no more threads than it has jobs, however many come and go while a thread starts', async () => {
    const wait = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)';
    const rig = await openMuster({
      env: ownDomain(`applyEvidence: (...given) => (${wait}, table.applyEvidence(...given))`),
    });
    await rig.stopWorker();
    await rig.start('i', asOwn(CLINIC));
    const tryOut = (lane) => rig.muster.simulators.run(trialJob, 'i', budgetNeeds('e', 40), { lane });
    const lanes = ['work', 'reading'];
    for (const lane of lanes) await tryOut(lane);

    const started = vi.fn();
    process.on('worker', started);
    onTestFinished(() => process.off('worker', started));
    const tryOften = async (lane) => {
      for (let job = 0; job < 30; job++) await tryOut(lane);
    };
    await Promise.all(lanes.map(tryOften));
    expect(started).toHaveBeenCalledOnce();
  });

  it('takes a backlog of workflow tasks a few at a time, so that none waits out its timeout inside it', async () => {
    const rig = await openMuster();
    await rig.stopWorker();
    const ids = Array.from({ length: 10 }, (_, index) => `i${index}`);
    for (const id of ids) await rig.start(id, CLINIC, { paceMs: 10_000 });
    await rig.restartWorker();

    const microseconds = ({ eventTime }) => Number(eventTime.seconds) * 1e6 + eventTime.nanos / 1e3;
    const firstTask = async (id) => {
      const [{ events }] = await incidentHistories(rig.muster, id);
      const taken = events.findIndex((event) => event.workflowTaskStartedEventAttributes);
      return { from: microseconds(events[taken]), to: microseconds(events[taken + 1]) };
    };
    const tasks = await eventually(() => Promise.all(ids.map(firstTask)));
    const heldAt = (time) => tasks.filter(({ from, to }) => from <= time && time < to).length;
    expect(Math.max(...tasks.map(({ from }) => heldAt(from)))).toBeLessThanOrEqual(4);
  });

  it('works once on a step that outlasts its local try, and shows no failure for that', async () => {
    const log = join(scratch(), 'turns');
    const wait = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700)';
    const speak = `speak: (own, view) => (fs.appendFileSync(${JSON.stringify(log)}, view.self.id + ' '), ${wait}, table.speak(own, view))`;
    const rig = await openMuster({ env: ownDomain(speak) });
    await rig.start('i', asOwn({ ...CLINIC, limits: { exchanges: 1 } }));
    await rig.until('i', { status: 'awaiting-human' });

    expect(readFileSync(log, 'utf8').trim().split(' ').sort()).toEqual(['budget', 'health']);
    const { events } = await readHistory(rig.muster, 'i', { round: 1, limit: 200 });
    expect(events.map(({ text }) => text)).toContain("Left a step of an agent's turn to an ordinary activity.");
    await rig.muster.telemetry.flush();
    const { spans } = await rig.muster.store.spans.list({ activity: 'takeStep' });
    expect(spans.map(({ status }) => status)).toEqual(['ok', 'ok']);
  });

  it("searches once for a Claude agent's step, however many attempts it takes", async () => {
    const log = join(scratch(), 'searches');
    const search = `search: (view, request) => (fs.appendFileSync(${JSON.stringify(log)}, request.agent + ' '), table.search(view, request))`;
    const model = await modelServer(() => fail(529, { headers: { 'retry-after-ms': '10' } }));
    const rig = await openMuster({ env: { ...model.env, ...ownDomain(search) } });
    await rig.start('i', asOwn({ ...CLINIC, agents: { budget: { kind: 'claude' } }, limits: { exchanges: 1 } }));

    await rig.until('i', { status: 'awaiting-human' });
    expect(model.requests).toHaveLength(4);
    expect(readFileSync(log, 'utf8').match(/budget/g)).toHaveLength(1);
  });
});
