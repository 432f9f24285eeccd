import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { packagePath } from '../../files/package-path.ts';
import { compose, signMessage } from '../../protocol/compose.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { registerAgent, removeAgent } from '../../service/agents/remote-agents.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { muster as command } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { handmadeAgent, obliging, remoteAgent } from '../harness/remote.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

const KEYS = deriveKeyring('another company');
const OWN = KEYS.agent('own');

const withRemote = (limits = {}, remote = { name: 'theirs' }) => ({
  ...CLINIC,
  agents: { budget: { remote } },
  limits,
});
const messageOf = (data) => ({ message: { messageId: 'm', role: 'ROLE_AGENT', parts: [{ data }] } });
const escalate = (view, signer, changes = {}) =>
  signMessage({ ...compose(table, view, { kind: 'ESCALATE', text: 'No.' }, 0), ...changes }, signer);

async function withAgent({ url }) {
  const opened = await openMuster();
  await registerAgent(opened.muster, { id: 'r', name: 'theirs', url }, 'test');
  return opened;
}

it('lets the medical example, found by its skill, change the plan with an objection', async () => {
  const [folder, file] = [scratch(), packagePath('examples', 'medical', 'scenario.yaml')];
  const env = { MUSTER_DATA: folder, TEMPORAL_ADDRESS: inject('temporalAddress') };
  const program = packagePath('dist', 'examples', 'medical', 'agent.js');
  const child = spawn(process.execPath, [program, '--port', '0'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill());
  const [, url, key] = String(await once(child.stdout, 'data')).match(/at (\S+), with the key (\S+)/);
  expect(statSync(join(folder, 'medical.key')).mode & 0o777).toBe(0o600);

  expect(await command(['run', file], env)).toMatchObject({ code: 2, stderr: expect.stringContaining('agent add') });
  expect(await command(['agent', 'add', 'county', url, `--key=${key}`], env)).toMatchObject({ code: 0 });
  const run = async (scenario, name) => {
    const record = join(folder, name);
    expect(await command(['run', scenario, '--record', record], env)).toMatchObject({ code: 0 });
    const entries = readFileSync(record, 'utf8').trim().split('\n').map(JSON.parse);
    return { entries, commit: entries.find(({ type }) => type === 'plan.committed').data };
  };
  const [{ entries, commit }, without] = await Promise.all([run(file, 'with'), run('wildfire/normal', 'without')]);

  expect(entries[0].data.agents.at(-1)).toMatchObject({
    id: 'medical',
    kind: 'remote',
    remote: 'county',
    publicKey: key,
  });
  const objection = entries.find(({ data }) => data.envelope?.from === 'medical' && data.envelope.kind === 'CHALLENGE');
  expect(objection.data).toMatchObject({ envelope: { grounds: 'patientWait' }, disclosed: [{ id: 'dialysis' }] });
  expect(commit.acceptedBy).toContain('medical');
  const firstStops = ({ plan }) => plan.orders.map(({ trips }) => trips[0]?.to);
  expect(firstStops(commit)).toContain('pine-hollow');
  expect(firstStops(without.commit)).not.toContain('pine-hollow');
  expect(await command(['verify', join(folder, 'with')], env)).toMatchObject({ code: 0 });
});

describe('a remote turn', () => {
  it('gets its own view and the trace context, and nothing of the others', async () => {
    const agent = await handmadeAgent(OWN.publicKey, ({ view }) => {
      const artifacts = [{ artifactId: 'a', parts: [{ data: { messages: [escalate(view, OWN)] } }] }];
      return { task: { id: 't', status: { state: 'TASK_STATE_COMPLETED' }, artifacts } };
    });
    const { start, until, entries, muster } = await withAgent(agent);
    await start('i', withRemote());
    await until('i', { status: 'awaiting-human' });

    const [{ method, headers, turn }] = agent.requests;
    expect(method).toBe('SendMessage');
    expect(Object.keys(turn).sort()).toEqual(['agentKey', 'domainVersion', 'serviceKey', 'signature', 'view']);
    expect(turn.view.observations.map(({ owner }) => owner)).toEqual(['budget']);
    expect(JSON.stringify(turn)).not.toContain('[20,10,60]');
    expect(JSON.stringify(turn)).toContain('[50,40,25]');
    expect((await entries('i', 'message')).map(({ data }) => data.envelope.from)).toContain('budget');
    const [, traceId, spanId] = headers.traceparent.split('-');
    await eventually(async () => {
      const parent = (await muster.store.spans.trace(traceId)).find((span) => span.spanId === spanId);
      expect(parent.attributes).toMatchObject({ 'gen_ai.agent.id': 'budget' });
    });
  });

  it('is tried again after an error, and aborted by evidence', async () => {
    const signals = [];
    const takeTurn = async (turn) => {
      signals.push(turn.signal);
      if (signals.length === 1) throw new Error('Not ready.');
      if (turn.view.stateVersion === 1) await once(turn.signal, 'abort');
      obliging(turn);
    };
    const { start, until, entries, muster, expectValid } = await withAgent(await remoteAgent({ takeTurn }));
    await start('i', withRemote());
    await eventually(() => expect(signals).toHaveLength(2));
    await reportEvidence(muster, 'i', budgetNeeds('e', 40), 'test');
    await eventually(() => expect(signals[1].aborted).toBe(true));
    await until('i', { status: 'closed', rounds: [{ outcome: 'voided' }, { outcome: 'committed' }] });
    expect(await entries('i', 'turn.failed', 'message.dropped')).toEqual([]);
    await expectValid('i');
  });

  const hostile = {
    'never answers': ['timeout', () => undefined],
    'answers for ever, slowly': ['timeout', (_turn, response) => void response.write('{')],
    'drops the connection': ['connection', (_turn, response) => void response.destroy()],
    'is overloaded': ['unavailable', (_turn, response) => void response.writeHead(503).end()],
    'has an internal error': [
      'agent-error',
      (_turn, response) => void response.end('{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"Oops"}}'),
    ],
    redirects: ['refusal', (_turn, response) => void response.writeHead(307, { location: '/elsewhere' }).end()],
    'sends a web page': ['invalid-output', (_turn, response) => void response.end('<html>')],
    'sends no turn': ['invalid-output', () => messageOf({ messages: ['I accept'] })],
    'sends 3 MB': ['oversized', () => messageOf({ messages: [], padding: 'x'.repeat(3e6) })],
    'nests deeply': ['oversized', (_turn, response) => void response.end('['.repeat(1e5) + ']'.repeat(1e5))],
    'signs with a new key': ['forged', ({ view }) => messageOf({ messages: [escalate(view, KEYS.agent('new'))] })],
    'speaks for another': ['forged', ({ view }) => messageOf({ messages: [escalate(view, OWN, { from: 'health' })] })],
    'fails with a NUL': [
      'refusal',
      () => ({
        task: { id: 't', status: { state: 'TASK_STATE_REJECTED', message: { parts: [{ text: '\0\ud800' }] } } },
      }),
    ],
  };

  it('fails, and is never consent, whatever the agent does wrong', async () => {
    const cases = Object.values(hostile);
    const agent = await handmadeAgent(OWN.publicKey, (turn, response) =>
      cases[turn.view.incidentId][1](turn, response),
    );
    const { start, until, entries, expectValid } = await withAgent(agent);
    const checks = Object.entries(hostile).map(async ([name, [reason]], index) => {
      const id = String(index);
      // Only a turn that should time out has a short time, so that a loaded machine cannot cause one.
      await start(id, withRemote({ stepAttempts: 1, ...(reason === 'timeout' && { turnTimeoutMs: 1_000 }) }));
      await until(id, { status: 'awaiting-human', plan: null });
      const failures = (await entries(id, 'turn.failed')).filter(({ data }) => data.agent === 'budget');
      expect(failures, name).toMatchObject([{ data: { reason } }, { data: { reason } }]);
      await expectValid(id);
    });
    await Promise.all(checks);
  });

  it('fails once the agent is dead, and once it is removed', async () => {
    const agent = await remoteAgent();
    const { start, until, entries, muster } = await withAgent(agent);
    await agent.close();
    await start('dead', withRemote({ stepAttempts: 1 }));
    await until('dead', { status: 'awaiting-human' });
    expect((await entries('dead', 'turn.failed'))[0].data.reason).toBe('connection');

    await removeAgent(muster, 'theirs', 'test');
    expect(await start('dead', withRemote({ stepAttempts: 1 }))).toBe('resumed');
    await reportEvidence(muster, 'dead', budgetNeeds('e', 40), 'test');
    await until('dead', { status: 'awaiting-human', stateVersion: 2 });
    expect((await entries('dead', 'turn.failed')).at(-1).data.reason).toBe('unregistered');
  });

  it('keeps to the key that was pinned, when another agent is registered under the name', async () => {
    const { start, until, entries, muster } = await withAgent(await remoteAgent());
    await start('i', withRemote(), { keepOpen: true });
    await until('i', { status: 'agreed' });
    await removeAgent(muster, 'theirs', 'test');
    await registerAgent(muster, { id: 'again', name: 'theirs', url: (await remoteAgent()).url }, 'test');
    await reportEvidence(muster, 'i', budgetNeeds('e', 40), 'test');
    await until('i', { status: 'awaiting-human', stateVersion: 2 });
    expect((await entries('i', 'turn.failed'))[0].data.detail).toContain('pinned another key');
  });

  it('is refused by an agent that serves another installation', async () => {
    let turns = 0;
    const agent = await remoteAgent({ takeTurn: () => turns++, serviceKeys: [KEYS.service.publicKey] });
    const { start, until, entries } = await withAgent(agent);
    await start('i', withRemote());
    await until('i', { status: 'awaiting-human' });
    expect((await entries('i', 'turn.failed'))[0].data.detail).toContain('does not serve');
    expect(turns).toBe(0);
  });
});

describe('the registry', () => {
  it('is changed by admins alone, and callers choose only among its agents', async () => {
    const [admin, agent] = [await openServer(), await remoteAgent()];
    const operator = await admin.as('operator');
    const body = { id: 'r', name: 'theirs', url: agent.url };
    const start = (id, remote) => operator.post('/incidents', { id, scenario: CLINIC, remote });

    expect((await operator.post('/agents', body)).status).toBe(403);
    expect((await start('a', { budget: { skill: 'haggling' } })).status).toBe(422);
    const added = { name: 'theirs', publicKey: agent.publicKey, skills: ['haggling'], addedBy: 'admin' };
    expect(await admin.post('/agents', body)).toMatchObject({ status: 201, body: added });
    expect(await admin.post('/agents', body)).toMatchObject({ status: 201, body: added });
    expect((await admin.post('/agents', { ...body, name: 'other' })).status).toBe(409);
    expect((await admin.post('/agents', { ...body, id: 'other' })).status).toBe(409);
    expect(await operator.read('/agents')).toMatchObject({ agents: [added] });

    expect((await start('b', { budget: { url: agent.url } })).status).toBe(422);
    expect((await start('b', { mayor: { name: 'theirs' } })).body.detail).toContain('mayor');
    const both = await start('b', { budget: { name: 'theirs' }, health: { skill: 'haggling' } });
    expect(both.body.detail).toContain('has another seat');
    expect((await start('b', { budget: { skill: 'haggling' } })).status).toBe(201);
    await operator.until('/incidents/b', { status: 'closed', rounds: [{ outcome: 'committed' }] });

    expect((await operator.send('DELETE', '/agents/theirs')).status).toBe(403);
    expect((await admin.send('DELETE', '/agents/theirs')).status).toBe(200);
    await admin.post('/agents', body);
    expect(await admin.read('/agents')).toEqual({ agents: [] });
  });

  it('refuses a card that it cannot use, and says why', async () => {
    const { muster } = await openMuster();
    const other = await handmadeAgent(OWN.publicKey);
    const register = async (change, more = {}) => {
      const { url } = await handmadeAgent(OWN.publicKey, undefined, change);
      return registerAgent(muster, { id: 'r', name: 'theirs', url, ...more }, 'test');
    };
    const elsewhere = [{ url: other.url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
    await expect(register((card) => ({ ...card, supportedInterfaces: elsewhere }))).rejects.toThrow('sends turns to');
    await expect(register((card) => ({ ...card, capabilities: { extensions: [] } }))).rejects.toThrow('extension');
    await expect(register(() => 'hello')).rejects.toThrow('not one of A2A');
    await expect(register(undefined, { publicKey: KEYS.service.publicKey })).rejects.toThrow('not the one given');
    expect(await muster.store.remoteAgents.list()).toEqual([]);
  });
});

it('will not serve an agent at a public address to anyone who asks', async () => {
  await expect(remoteAgent({ url: 'https://agent.invalid' })).rejects.toThrow('serviceKeys');
});
