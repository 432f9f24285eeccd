import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { table } from '../../domains/table/domain.ts';
import { incidentHistories } from '../harness/history.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';

describe('a busy worker does not make itself busier', () => {
  it('lets timers, and so heartbeats, run between steps that each hold the event loop', async () => {
    let beats = 0;
    const heart = setInterval(() => beats++, 1);
    onTestFinished(() => clearInterval(heart));
    const beatsAtStart = [];
    const step = (...args) => {
      beatsAtStart.push(beats);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
      return rulesAgent.step(...args);
    };
    const rig = await openMuster({ agents: { rules: { step } } });
    const parties = ['a', 'b', 'c', 'd'].map((id) => ({ ...CLINIC.parties[0], id }));
    // A store that answers all four in the same instant, as it does for a burst.
    const { steps } = rig.muster.store;
    const finished = steps.finished.bind(steps);
    const waiting = [];
    steps.finished = async (key) => {
      await new Promise((resolve) => {
        if (waiting.push(resolve) >= parties.length) for (const go of waiting) go();
      });
      return finished(key);
    };
    await rig.start('i', { ...CLINIC, parties });

    await rig.until('i', { status: 'closed' });
    expect(beatsAtStart.length).toBeGreaterThanOrEqual(parties.length);
    expect(beatsAtStart).toEqual([...new Set(beatsAtStart)]);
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

  it("searches once for a Claude agent's step, however many attempts it takes", async () => {
    const search = vi.fn(table.search);
    const model = await modelServer(() => fail(529, { headers: { 'retry-after-ms': '10' } }));
    const rig = await openMuster({ env: model.env, domains: [{ ...table, search }] });
    await rig.start('i', { ...CLINIC, agents: { budget: { kind: 'claude' } }, limits: { exchanges: 1 } });

    await rig.until('i', { status: 'awaiting-human' });
    expect(model.requests).toHaveLength(4);
    expect(search.mock.calls.filter(([, { agent }]) => agent === 'budget')).toHaveLength(1);
  });
});
