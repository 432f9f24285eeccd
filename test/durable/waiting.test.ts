import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { launch, muster } from '../harness/command.ts';
import { asOwn, ownDomain } from '../harness/config.ts';
import { scratch } from '../harness/files.ts';
import { hang, modelServer } from '../harness/model-server.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

describe('a process takes only work that it can do', () => {
  it("leaves a server's incidents alone when it lacks the key and the config file", async () => {
    const model = await modelServer();
    const server = await openServer({ env: { ...model.env, ...ownDomain() } });
    const { MUSTER_DATA, TEMPORAL_ADDRESS } = server.env;
    const beside = launch(['run', 'table/clinic', '--pace', '600000'], { MUSTER_DATA, TEMPORAL_ADDRESS });
    await eventually(() => expect(beside.stdout).toContain('Round 1'));

    for (const id of ['a', 'b', 'c']) {
      const { usage } = await server.start(
        id,
        asOwn(CLINIC),
        { status: 'closed', rounds: [{ outcome: 'committed' }] },
        { agents: 'claude' },
      );
      expect(usage.modelCalls).toBeGreaterThan(0);
      expect(await server.read(`/incidents/${id}/entries?type=turn.failed`)).toMatchObject({ entries: [] });
    }
  });

  it('lets an incident wait, and say why, until a worker with the key comes', async () => {
    const server = await openServer();
    const waiting = expect.stringContaining('ANTHROPIC_API_KEY');
    await server.start('i', CLINIC, { status: 'negotiating', waiting }, { agents: 'claude' });
    expect(await server.post('/incidents/i/evidence', budgetNeeds('e', 40))).toMatchObject({ status: 202 });
    expect(await server.read('/incidents')).toMatchObject({ incidents: [{ id: 'i', waiting }] });

    await openMuster({ env: { ...server.env, ...(await modelServer()).env } });
    await server.until('/incidents/i', {
      status: 'closed',
      waiting: null,
      rounds: [{ stateVersion: 2, outcome: 'committed' }],
    });
  });
});

it('stops an unattended run at a refused key, and goes on once the key is mended', async () => {
  const model = await modelServer();
  const script = [1, 2, 3].map((n) => ({ atSeconds: n, evidence: budgetNeeds(`e${n}`, 40 + n) }));
  const folder = scratch({ 's.json': JSON.stringify({ ...CLINIC, script, limits: { unattended: true } }) });
  const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress'), ...model.env };
  const args = ['run', 's.json', '--id', 'i', '--agents', 'claude', '--json'];

  const refused = await muster(args, { ...env, ANTHROPIC_API_KEY: 'wrong' }, folder);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/key was refused.*--id i/s) });
  expect(model.requests).toHaveLength(2);

  const { code, stdout } = await muster(args, env, folder);
  expect([code, JSON.parse(stdout).rounds.map(({ outcome }) => outcome)]).toEqual([
    0,
    ['escalated', ...Array(4).fill('committed')],
  ]);
});

it('blames no agent for a worker that was frozen for longer than a turn may take', async () => {
  const model = await modelServer();
  model.script.push(hang, hang);
  const rig = await openMuster({ env: model.env });
  await rig.stopWorker();
  const worker = launch(['worker'], rig.env);
  onTestFinished(() => worker.child.kill('SIGCONT'));
  await rig.start('i', { ...CLINIC, limits: { turnTimeoutMs: 6_000, stepAttempts: 1 } }, { agents: 'claude' });
  await eventually(() => expect(model.requests).toHaveLength(2));
  worker.child.kill('SIGSTOP');
  await rig.until('i', { waiting: expect.stringContaining('waits for a worker') });
  worker.child.kill('SIGCONT');

  await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
  expect(await rig.entries('i', 'turn.failed')).toEqual([]);
  const attempts = await rig.muster.store.attempts.list({ incidentId: 'i' });
  expect(attempts.filter(({ errorClass }) => errorClass !== null && errorClass !== 'aborted')).toEqual([]);
});

it('answers 503 while another process holds the lock of the store, and keeps a reply that came meanwhile', async () => {
  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  const model = await modelServer(async () => void (await answered));
  const server = await openServer({ env: model.env });
  await server.start('i', { ...CLINIC, limits: { stepAttempts: 1 } }, {}, { agents: 'claude' });
  await eventually(() => expect(model.requests).toHaveLength(2));
  const holder = new Sqlite(join(server.env.MUSTER_DATA, 'muster.db'));
  holder.exec('begin immediate');
  answer();
  const refused = await server.post('/incidents/i/evidence', budgetNeeds('e', 40));
  holder.close();
  expect(refused).toMatchObject({ status: 503, body: { detail: expect.stringContaining('database is unavailable') } });

  await server.until('/incidents/i', { status: 'closed', stateVersion: 1, rounds: [{ outcome: 'committed' }] });
  expect(new Set(model.requests.map(({ raw }) => raw)).size).toBe(model.requests.length);
});
