import { join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { stringify } from 'yaml';
import { canonical } from '../../protocol/canonical.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { handmadeAgent, obliging, remoteAgent } from '../harness/remote.ts';
import { openServer } from '../harness/server.ts';
import { forecastWards, simulatorServer, WARDS } from '../harness/simulator.ts';

const PLAN = { toNorth: 2, vans: 'two' };
const update = (id, data) => ({ id, kind: 'update', text: `News ${id}.`, data });

async function withSimulator(answer) {
  const [api, simulator] = await Promise.all([openServer(), simulatorServer(answer)]);
  const added = await api.post('/simulators', { id: 'r', name: 'wards', url: simulator.url });
  expect(added).toMatchObject({ status: 201, body: { version: '1', addedBy: 'admin' } });
  const entries = async (id, type) => (await api.read(`/incidents/${id}/entries?type=${type}`)).entries;
  async function verify(id, ...args) {
    const folder = scratch({ 'record.jsonl': await api.read(`/incidents/${id}/record`) });
    const { stdout, ...result } = await muster(['verify', 'record.jsonl', '--json', ...args], {}, folder);
    return stdout ? JSON.parse(stdout) : result;
  }
  return { api, simulator, entries, verify };
}

it('asks each question once, with only the facts of its view, and verifies against that simulator alone', async () => {
  const { api, simulator, verify } = await withSimulator();
  const script = [{ after: { round: 1, exchange: 1 }, evidence: update('beds', { south: 1, north: -1 }) }];
  const summary = await api.start('a', { ...WARDS, script }, { status: 'closed' });
  expect(summary.rounds).toMatchObject([{ outcome: 'voided' }, { outcome: 'committed' }]);
  expect(summary.outcome).toEqual({ northFree: 1, southFree: 1 });
  expect((await api.read('/incidents/a/state')).picture).toMatchObject({
    planCount: 14,
    plan: { ...PLAN, toNorth: 1 },
  });
  await api.start('b', { ...WARDS, script }, { status: 'closed' });

  // Fourteen plans: without the secret, with it, and with the evidence too.
  expect([simulator.asked.length, new Set(simulator.asked.map(canonical)).size]).toEqual([42, 42]);
  expect(simulator.asked).toContainEqual({
    world: WARDS.world,
    evidence: [{ south: 1, north: -1 }],
    facts: [{ north: -2 }],
    plan: PLAN,
    version: '1',
  });

  expect(await verify('a')).toMatchObject({ valid: true, forecasts: 'unchecked' });
  expect(await verify('a', '--simulator', simulator.url)).toMatchObject({ valid: true, forecasts: 'reproduced' });
  simulator.answer = (question) => forecastWards({ ...question, world: { beds: { north: 6, south: 5 } } });
  expect((await verify('a', '--simulator', simulator.url)).error.problem).toContain('does not reproduce');
  simulator.answer = () => [503, ''];
  expect(await verify('a', '--simulator', simulator.url)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not checked'),
  });
});

it('asks a simulator that reads values by position in one order, in a run and in verify', async () => {
  const byPosition = ({ world, plan }) => {
    const [[north, south], [vans, toNorth]] = [Object.values(world.beds), Object.values(plan)];
    if (vans === 'one') return { violations: [{ code: 'vans', message: 'too few' }] };
    return { metrics: { northFree: north - toNorth, southFree: south - (6 - toNorth) } };
  };
  const { api, simulator, verify } = await withSimulator(byPosition);
  const scenario = { ...WARDS, world: { beds: { south: 5, north: 3 } }, choices: WARDS.choices.toReversed() };
  await api.start('a', scenario, { status: 'closed', plan: PLAN });
  expect(await verify('a', '--simulator', simulator.url)).toMatchObject({ valid: true, forecasts: 'reproduced' });
});

it('waits for a simulator that is down, shows why, blames no agent, and outlasts errors that pass', async () => {
  const { api, simulator, entries } = await withSimulator();
  simulator.stop();
  await api.start('a', WARDS, { status: 'negotiating', waiting: expect.stringMatching(/"wards" gives no answer/) });
  expect((await api.read('/simulators')).simulators).toMatchObject([
    { problem: expect.stringContaining('ECONNREFUSED') },
  ]);
  simulator.answer = () => [503, 'Warming up'];
  await simulator.start();
  await api.until('/incidents/a', { waiting: expect.stringContaining('HTTP 503') });
  expect((await api.get('/incidents/a/state')).status).toBe(200);

  const failed = new Set();
  simulator.answer = (question) =>
    failed.size < failed.add(canonical(question)).size ? [500, ''] : forecastWards(question);
  await api.until('/incidents/a', { status: 'closed', waiting: null, rounds: [{ outcome: 'committed' }] });
  expect(await entries('a', 'turn.failed,escalation.raised')).toEqual([]);
  expect(new Set(simulator.asked.map(canonical)).size).toBe(simulator.asked.length);
});

it('escalates on nonsense, names the field, stores none of it, and goes on once that is mended', async () => {
  const { api, simulator } = await withSimulator();
  const metrics = { northFree: 1, southFree: 1 };
  const cases = [
    [[200, '{"metrics": {"northFree": NaN, "southFree": 1}}'], 'metrics.northFree: expected a finite number'],
    [{ metrics: { ...metrics, southFree: '1' } }, 'metrics.southFree'],
    [{ metrics: { northFree: 1, south: 1 } }, 'metrics.southFree is missing'],
    [{ metrics, violations: [{ code: 'a' }] }, 'violations[0].message'],
    [[200, '<html>the secret is 42'], 'it is not JSON'],
    [[200, JSON.stringify({ metrics, more: 'x'.repeat(2 ** 21) })], 'over 1048576 bytes'],
    [[302, ''], 'HTTP 302'],
    [[500, 'the secret is 42'], 'HTTP 500'],
  ];
  let escalation;
  for (const [at, [answer, problem]] of cases.entries()) {
    simulator.answer = () => answer;
    [escalation] = (await api.start(`i${at}`, WARDS, { status: 'awaiting-human' })).escalations;
    expect(escalation).toMatchObject({ cause: 'fault', reason: expect.stringContaining(problem) });
    expect(escalation.reason).not.toContain('secret');
    expect(escalation.reason.split(problem)).toHaveLength(2);
  }
  simulator.answer = forecastWards;
  const { id: escalationId, stateVersion } = escalation;
  await api.post('/incidents/i7/decisions', {
    id: 'd',
    escalationId,
    stateVersion,
    choice: 'renegotiate',
    reason: 'Mended.',
  });
  await api.until('/incidents/i7', { status: 'closed', outcome: { northFree: 1, southFree: 1 } });
});

it('says that all plans were tried, and takes a new version as evidence, against which an old choice is refused', async () => {
  const { api, simulator, entries, verify } = await withSimulator();
  const tight = { ...WARDS, world: { beds: { north: 4, south: 4 } } };
  const [escalation] = (await api.start('a', tight, { status: 'awaiting-human' })).escalations;
  expect(escalation).toMatchObject({ proved: true, reason: expect.stringContaining('all 14 plans were tried') });
  await api.start('idle', WARDS, { status: 'agreed' }, { keepOpen: true });

  Object.assign(simulator, { version: '2', answer: (question) => forecastWards({ ...question, world: WARDS.world }) });
  const { id: escalationId, stateVersion } = escalation;
  const decision = await api.post('/incidents/a/decisions', {
    id: 'd',
    escalationId,
    stateVersion,
    choice: 'plan-1',
    reason: 'Best.',
  });
  expect(decision.status).toBe(409);
  await api.until('/incidents/a', { status: 'closed', stateVersion: 2, plan: PLAN });
  expect(await entries('a', 'plan.committed')).toMatchObject([{ data: { basis: 'agreement' } }]);
  await api.until('/incidents/idle', { status: 'agreed', stateVersion: 2 });
  expect(await entries('idle', 'state.bumped')).toMatchObject([
    { data: { source: 'system', evidence: { from: '1', to: '2' } } },
  ]);
  expect(await verify('a', '--simulator', simulator.url)).toMatchObject({
    valid: true,
    forecasts: 'partial',
    unchecked: [{ domainVersion: '1' }],
  });
});

it('keeps no answer that may be of another version than it was asked of', async () => {
  const { api, simulator } = await withSimulator((question) => {
    simulator.version = '2';
    return forecastWards(question);
  });
  await api.start('a', WARDS, { status: 'closed', stateVersion: 2 });
  Object.assign(simulator, { version: '1', answer: () => ({ metrics: { northFree: 4, southFree: 4 } }) });
  const metrics = { northFree: 4, southFree: 4 };
  await api.start('b', WARDS, { status: 'closed', outcome: metrics });
  const [{ proposals }] = (await api.read('/incidents/b/state')).rounds;
  expect(proposals.map(({ forecast }) => forecast.metrics)).toEqual([
    metrics,
    ...proposals.slice(1).map(() => metrics),
  ]);
});

it('takes the least bad plan, and not the hold that has no figures, when nobody answers', async () => {
  const { api, entries } = await withSimulator();
  const hopeless = {
    ...WARDS,
    world: { beds: { north: -4, south: -4 } },
    unanswered: { afterSeconds: 0, choose: 'least-bad' },
  };
  await api.start('a', hopeless, { status: 'closed', plan: PLAN });
  expect(await entries('a', 'plan.committed')).toMatchObject([{ data: { basis: 'standing-instruction' } }]);
});

it('lets only an admin give an address, and a scenario only name one', async () => {
  const { api, simulator } = await withSimulator();
  const operator = await api.as('operator');
  const add = async (client, changes) =>
    (await client.post('/simulators', { id: 'n', name: 'new', url: simulator.url, ...changes })).status;
  expect([await add(operator), (await operator.send('DELETE', '/simulators/wards')).status]).toEqual([403, 403]);
  expect([
    await add(api, { name: 'wards' }),
    await add(api, { id: 'r' }),
    await add(api, { id: 'r', name: 'wards' }),
  ]).toEqual([409, 409, 201]);
  for (const url of [
    'file:///etc/hosts',
    'nonsense',
    simulator.url.replace('//', '//me:secret@'),
    `${simulator.url}?key=1`,
  ])
    expect(await add(api, { url })).toBe(422);

  const start = (name) => operator.post('/incidents', { id: 'a', scenario: { ...WARDS, simulator: name } });
  expect((await start(simulator.url)).status).toBe(422);
  expect(await start('ward')).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('Registered: wards') },
  });

  await api.start('open', WARDS, { status: 'agreed' }, { keepOpen: true });
  await api.send('DELETE', '/simulators/wards');
  await api.post('/incidents/open/evidence', update('e', { north: 1 }));
  await api.until('/incidents/open', { escalations: [{ reason: expect.stringContaining('no longer registered') }] });
  simulator.stop();
  expect(await add(api)).toBe(422);
});

it('runs from the command line with its world in another file, and from an upload of both', async () => {
  const simulator = await simulatorServer();
  const files = {
    'wards.yaml': stringify({ ...WARDS, world: 'data/Beds.yaml' }),
    'data/Beds.yaml': stringify(WARDS.world),
  };
  const folder = scratch(files);
  const env = { MUSTER_DATA: join(folder, '.muster'), TEMPORAL_ADDRESS: inject('temporalAddress') };
  const json = async (...args) => JSON.parse((await muster([...args, '--json'], env, folder)).stdout);
  await json('simulator', 'add', 'wards', simulator.url);
  expect(await json('run', 'wards.yaml')).toMatchObject({ status: 'closed', plan: PLAN });

  const api = await openServer({ env });
  const [file, world] = Object.entries(files).map(([name, text]) => ({ name: name.replace('data/B', 'b'), text }));
  expect((await api.post('/incidents', { id: 'a', file })).body.detail).toContain(
    '"data/Beds.yaml". Upload that together',
  );
  await api.start('a', undefined, { status: 'closed', plan: PLAN }, { file, attachments: [world] });
  expect(await json('simulator', 'remove', 'wards')).toMatchObject({ name: 'wards' });
  expect(await json('simulator', 'list')).toEqual({ simulators: [] });
});

describe('a remote agent with no copy of the simulator', () => {
  const seated = (seat) => ({ ...WARDS, agents: { [seat]: { remote: { name: 'theirs' } } } });

  it('searches and forecasts on its own view, and does slow work once', async () => {
    const { api, entries } = await withSimulator();
    const seen = [];
    const thoughts = [];
    const agent = await remoteAgent({
      async takeTurn(turn) {
        await turn.once('think', async () => thoughts.push(turn.view.exchange));
        try {
          turn.validatePlan({});
        } catch {}
        seen.push([
          turn.view.exchange,
          turn.evaluatePlan(PLAN).metrics.northFree,
          turn.evaluatePlan(PLAN, []).metrics.northFree,
        ]);
        expect(turn.submitMessage({ kind: 'PROPOSE', plan: { ...PLAN, toNorth: 9 }, text: '' })).toMatchObject({
          reason: 'infeasible',
        });
        turn.submitMessage({ kind: 'PROPOSE', plan: { ...PLAN, toNorth: '2' }, text: 'In other words.' });
        obliging(turn);
      },
    });
    await api.post('/agents', { id: 'g', name: 'theirs', url: agent.url });
    const { rounds } = await api.start('a', seated('north'), {
      status: 'closed',
      plan: PLAN,
    });
    expect(await entries('a', 'plan.committed')).toMatchObject([{ data: { basis: 'agreement' } }]);
    expect(seen[0]).toEqual([1, 1, 3]);
    expect(thoughts).toHaveLength(rounds[0].exchanges);
    expect(await entries('a', 'message.dropped,turn.failed')).toEqual([]);
  });

  it("is answered in its own task and tenant, learns no other's secret by citing it, and may not ask for ever", async () => {
    const { api, entries } = await withSimulator();
    const { publicKey } = await remoteAgent();
    const calls = [{ tool: 'evaluate_plan', plan: PLAN, citing: ['sick'] }];
    const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ data: { calls: Array(200).fill(calls[0]) } }] };
    const task = { id: 't', contextId: 'c', status: { state: 'TASK_STATE_INPUT_REQUIRED', message } };
    const withTenant = (card) => ({
      ...card,
      supportedInterfaces: [{ ...card.supportedInterfaces[0], tenant: 'acme' }],
    });
    const agent = await handmadeAgent(publicKey, () => ({ task }), withTenant);
    await api.post('/agents', { id: 'g', name: 'theirs', url: agent.url });
    await api.start('a', { ...seated('south'), limits: { exchanges: 1 } }, { status: 'awaiting-human' });

    expect(
      agent.requests.map(({ params }) => [params.tenant, params.message.taskId, params.message.contextId]),
    ).toEqual([
      ['acme', undefined, undefined],
      ['acme', 't', 'c'],
      ['acme', 't', 'c'],
    ]);
    expect(agent.requests[1].turn.results[0]).toMatchObject({ call: calls[0], result: { metrics: { northFree: 3 } } });
    expect(await entries('a', 'turn.failed')).toMatchObject([{ data: { agent: 'south', reason: 'oversized' } }]);
  });
});
