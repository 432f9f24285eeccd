import { describe, expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { verifyRecord } from '../../features/records.ts';
import { resume } from '../../protocol/resume.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadPreset } from '../../service/scenario/load.ts';
import { Deployment } from '../simulation/deployment.ts';

const open = async (preset, options = {}) =>
  new InProcessIncident({ ...(await loadPreset(preset, BUILT_IN_DOMAINS)), ...options }).run();
const order = (incident, id, control, amount) =>
  incident.request(id, { kind: 'control', by: 'ana', control, ...amount });
const moves = ({ entries }) => entries.flatMap(({ type, data }) => (type === 'time.advanced' ? data.toSeconds : []));

/** What happened, and when, without the moves of time in between. */
function course({ entries }) {
  let seconds = 0;
  return entries.flatMap(({ type, data }) => {
    if (type === 'time.advanced') seconds = data.toSeconds;
    if (type === 'plan.committed') return [[seconds, data.plan]];
    return 'evidence' in data || type === 'incident.closed' ? [[seconds, data.evidence ?? data.outcome]] : [];
  });
}

it.each(['wildfire/wind-shift', 'ship/flood-and-fire', 'dispatch/two-hacks'])(
  '%s takes the same course with a clock as without, and verifies',
  async (preset) => {
    const [jumping, running] = [await open(preset), await open(preset, { speed: 97 })];
    expect(moves(running).length).toBeGreaterThan(moves(jumping).length);
    expect(course(running)).toEqual(course(jumping));
    const verified = verifyRecord(running.exportRecord(), { domains: BUILT_IN_DOMAINS });
    expect(verified).toMatchObject({ error: null, complete: true, forecasts: 'reproduced' });
  },
);

describe('a clock that stands still', () => {
  it('moves by what is asked, stops at evidence on the way, and goes no further than the end', async () => {
    const incident = await open('wildfire/normal', { speed: 0, keepOpen: true });
    expect(moves(incident)).toEqual([]);
    await order(incident, 'a', 'advance', { seconds: 90 });
    await order(incident, 'a', 'advance', { seconds: 90 });
    expect(moves(incident)).toEqual([90]);
    await order(incident, 'b', 'advance', { seconds: 1e6 });
    expect(moves(incident)).toEqual([90, 7_200]);

    const scripted = await open('ship/flood-and-fire', { speed: 0 });
    await order(scripted, 'a', 'advance', { seconds: 1_230 });
    const due = scripted.situation.setting.scenario.script.filter(
      ({ atSeconds }) => atSeconds > 0 && atSeconds < 1_230,
    );
    expect(due.length).toBeGreaterThan(0);
    expect(moves(scripted)).toEqual(expect.arrayContaining(due.map(({ atSeconds }) => atSeconds)));
    expect(scripted.situation.timeSeconds).toBe(1_230);
  });

  it('moves by hand during a pause, and by a minute at a step', async () => {
    const incident = await open('wildfire/normal', { speed: 0 });
    await order(incident, 'p', 'pause');
    await order(incident, 'c', 'clock', { speed: 30 });
    expect(moves(incident)).toEqual([]);
    await order(incident, 'a', 'advance', { seconds: 45 });
    await order(incident, 's', 'step');
    expect(moves(incident)).toEqual([45, 105]);
  });

  it('does not keep a world without time open', async () => {
    expect((await open('table/clinic', { speed: 0 })).situation.head.closed).toBe(true);
  });
});

it('moves an incident that has no clock, even past the end of what is under way', async () => {
  const fleet = await open('dispatch/two-hacks', { keepOpen: true });
  const before = fleet.situation.timeSeconds;
  await order(fleet, 'a', 'advance', { seconds: 86_400 });
  expect(fleet.situation.timeSeconds).toBe(before + 86_400);
});

describe('a running clock', () => {
  async function running() {
    const { domain, scenario } = await loadPreset('wildfire/normal', BUILT_IN_DOMAINS);
    const deployment = new Deployment({
      domain,
      scenario,
      takeTurn: () => ({ messages: [] }),
      keepOpen: true,
      speed: 60,
    });
    const runAllBut = async (...labels) => {
      const next = () => deployment.pending.findIndex(({ label }) => !labels.includes(label));
      while (next() >= 0) await deployment.step(next());
    };
    const timers = () => deployment.pending.filter(({ label }) => label === 'tick');
    const fire = () => deployment.step(deployment.pending.indexOf(timers()[0]));
    await runAllBut('tick');
    // Silent agents do not agree, and time waits for the person who is asked.
    expect(timers()).toEqual([]);
    const [{ escalationId, stateVersion }] = deployment.record.situation.escalations;
    const decision = { id: 'd', escalationId, stateVersion, choice: 'hold' };
    deployment.request('d', { kind: 'decision', decision, reason: 'Wait.', by: 'ana' });
    await runAllBut('tick');
    return { deployment, runAllBut, timers, fire };
  }

  it('gets at most two ticks ahead of a store that is down', async () => {
    const { deployment, runAllBut, timers, fire } = await running();
    while (timers().length > 0) await fire();
    await runAllBut('tick');
    expect(deployment.record.situation.timeSeconds).toBe(120);
  });

  it('takes evidence without waiting for its tick, and stands still in the round that follows', async () => {
    const { deployment, runAllBut, fire } = await running();
    const evidence = { id: 'e', kind: 'road-closed', road: 'mill-road' };
    deployment.request('e', { kind: 'evidence', evidence, by: 'ana' });
    await runAllBut('tick', 'exchange');
    expect(deployment.record.situation.head).toMatchObject({ stateVersion: 2, openRound: 2 });
    await fire();
    await runAllBut('tick');
    expect(moves(deployment.record)).toEqual([]);
  });

  it('resumes from the record with its speed, and with what was asked and not yet done', async () => {
    const { deployment, runAllBut, fire } = await running();
    await fire();
    deployment.request('c', { kind: 'control', control: 'clock', speed: 5, by: 'ana' });
    await runAllBut('tick');
    deployment.request('a', { kind: 'control', control: 'advance', seconds: 30, by: 'ana' });
    await runAllBut('tick', 'advance');
    const terms = { setup: deployment.state.setup, epoch: 'next', domainVersion: deployment.domain.version };
    const { clock } = resume(deployment.record.entries, new Map(), terms);
    expect(clock).toMatchObject({ speed: 5, nowSeconds: 60, askedSeconds: 90, dueSeconds: 0 });
  });
});
