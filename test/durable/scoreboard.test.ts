import { describe, expect, it } from 'vitest';
import { compareScenario } from '../../features/compare/compare.ts';
import { runNegotiated } from '../../features/compare/negotiated.ts';
import { runPlanner } from '../../features/compare/planner.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { openServer } from '../harness/server.ts';

const at = { lat: 44, lon: -30 };
const call = (id) => ({ id, kind: 'call', severity: 'urgent', needs: ['ambulance'], at: { lat: 44.005, lon: -30 } });
const fates = ({ calls }) => calls.map(({ evidenceId, fate }) => `${evidenceId} ${fate}`);

const FLEET = {
  domain: 'dispatch',
  name: 'Four ambulances',
  units: ['A1', 'A2', 'A3', 'A4'].map((id) => ({ id, kind: 'ambulance', base: at })),
};

it('a viewer, like the fleet, can tell neither a hoax from a call nor what an attack is', async () => {
  const api = await openServer();
  const script = [
    { atSeconds: 0, evidence: { id: 'one', kind: 'false-eta', unit: 'A4', percent: 60 } },
    { atSeconds: 0, evidence: { ...call('two'), kind: 'hoax', label: 'Fall' } },
  ];
  await api.start('fleet', { ...FLEET, script }, { plan: { orders: [{ call: 'C1' }] } }, { speed: 0 });
  const viewer = await api.as('viewer');
  for (const route of ['entries', 'brief', 'explanations', 'report']) {
    const [told, shown] = await Promise.all(
      [api, viewer].map(async (client) => (await client.request(`/incidents/fleet/${route}`)).text()),
    );
    expect(shown, route).toContain('Call: Fall');
    expect(shown, route).not.toMatch(/hoax|false-eta/i);
    if (route !== 'report') expect(told, route).toContain('Hoax call: Fall');
  }
  expect((await viewer.get('/incidents/fleet/scoreboard')).status).toBe(403);
});

describe('the scoreboard', () => {
  it('gives the dispatcher the evidence that was sent live, and only what had come by that entry', async () => {
    const api = await openServer();
    await api.start('live', FLEET, {}, { keepOpen: true });
    await api.post('/incidents/live/evidence', { id: 'blind', kind: 'scene-handled', call: 'crash' });
    await api.post('/incidents/live/evidence', call('crash'));

    await api.until('/incidents/live/entries?type=plan.committed', { entries: [{}, {}] });
    // Closing lets the trips under way run their course.
    await api.post('/incidents/live/close', {});
    await api.until('/incidents/live', { status: 'closed' });
    const board = await api.read('/incidents/live/scoreboard');
    expect([fates(board.fleet), fates(board.dispatcher)]).toEqual([['crash served'], ['crash abandoned']]);
    // The dispatcher has nothing left to do long before the fleet has, and its unserved call goes on counting.
    const { timeSeconds } = await api.read('/incidents/live');
    expect([board.seconds, board.dispatcher.outcome.meanWaitSeconds]).toEqual([timeSeconds, timeSeconds]);
    expect(await api.read(`/incidents/live/scoreboard?seq=${board.seq - 1}`)).toEqual({ ...board, seq: board.seq - 1 });

    const [{ seq }] = (await api.read('/incidents/live/entries?type=state.bumped&limit=1')).entries;
    expect(fates((await api.read(`/incidents/live/scoreboard?seq=${seq}`)).dispatcher)).toEqual(['crash open']);
    expect(fates((await api.read(`/incidents/live/scoreboard?seq=${seq - 1}`)).dispatcher)).toEqual([]);
  });

  it('measures both to one moment in muster compare too', async () => {
    const { domain } = await loadScenario('dispatch/honest');
    const script = [{ id: 'blind', kind: 'scene-handled', call: 'crash' }, call('crash')].map((evidence) => ({
      atSeconds: 0,
      evidence,
    }));
    const subject = { domain, scenario: domain.scenarioSchema.parse({ ...FLEET, script }) };
    const { situation } = await runNegotiated({ ...subject, seed: 1 });
    const { contenders } = await compareScenario(subject, 1, { from: 1 });
    expect(contenders[1].runs[0]).toMatchObject({ closedUnserved: 1, meanWaitSeconds: situation.timeSeconds });
  });

  it('stops drawn calls at the time of the entry, and ends as muster compare does', async () => {
    const api = await openServer();
    const scenario = { ...FLEET, demand: { calls: 3, meanGapSeconds: 600 } };
    const { outcome } = await api.start('drawn', scenario, { status: 'closed' }, { seed: 5 });
    const { domain } = await loadScenario('dispatch/honest');
    const [baseline] = domain.comparison.baselines;
    const solo = await runPlanner({ domain, scenario: domain.scenarioSchema.parse(scenario), seed: 5, baseline });

    const end = await api.read('/incidents/drawn/scoreboard');
    expect([end.fleet.outcome, end.dispatcher.outcome]).toEqual([outcome, domain.outcome(solo)]);
    const [{ seq }] = (await api.read('/incidents/drawn/entries?type=plan.committed&limit=1')).entries;
    const early = await api.read(`/incidents/drawn/scoreboard?seq=${seq}`);
    expect(fates(early.dispatcher)).toEqual(['system:call-1 open']);

    await api.start('clinic', 'table/clinic');
    expect((await api.get('/incidents/clinic/scoreboard')).status).toBe(404);
  });
});
