import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, linkSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { describe, expect, inject, it } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { launch, muster } from '../harness/command.ts';
import { serverOf } from '../harness/embedded.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';

const onSharedServer = () => ({ MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') });

describe('the embedded server', () => {
  it('ends with its only user after kill -9 in mid-round, and the plan is that of an undisturbed run', async () => {
    const env = { MUSTER_DATA: scratch() };
    const record = join(env.MUSTER_DATA, 'record.jsonl');
    const args = ['run', 'wildfire/road-closure', '--id', 'fire', '--pace', '800', '--record', record];
    const first = launch(args, env);
    await eventually(() => expect(first.stdout).toContain('Round 2'));
    first.child.kill('SIGKILL');
    await first.done;
    await eventually(async () => expect(await serverOf(env.MUSTER_DATA)).toBeNull());
    expect(first.stdout).not.toContain('Committed');

    const second = launch(args, env);
    const { code, stdout } = await second.done;
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /proposes.*challenges.*Evidence.*Acceptances voided.*Round 2.*accepts.*Committed.*Realised outcome.*\d hectares/s,
    );
    expect(await serverOf(env.MUSTER_DATA)).toBeNull();

    const undisturbed = await new InProcessIncident(await loadScenario('wildfire/road-closure')).run();
    const entries = readFileSync(record, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(entries.findLast(({ type }) => type === 'plan.committed').data.plan).toEqual(
      undisturbed.situation.commit.plan,
    );
    // A run inside one process has no judge, and so drafts no advisory.
    const types = entries.map(({ type }) => type).filter((type) => !type.startsWith('advisory.'));
    expect(types).toEqual([...undisturbed.entries.map(({ type }) => type), 'record.sealed']);
    expect((await muster(['verify', record])).code).toBe(0);
  });

  it('is shared whatever its folder is called, comes back when killed, keeps 30 days, and stops with its last user', async () => {
    const env = { MUSTER_DATA: join(scratch(), 'josé'), LC_ALL: 'C' };
    const first = launch(['run', 'table/clinic', '--pace', '600000'], env);
    const second = launch(['run', 'table/deadlock', '--pace', '600000'], env);
    await eventually(() =>
      expect([first.stdout, second.stdout]).toEqual([
        expect.stringContaining('Round 1'),
        expect.stringContaining('Round 1'),
      ]),
    );
    const server = await serverOf(env.MUSTER_DATA);
    expect(`127.0.0.1:${server.port}`).not.toBe(inject('temporalAddress'));

    first.child.kill('SIGINT');
    expect((await first.done).code).toBe(130);
    expect(await serverOf(env.MUSTER_DATA)).toEqual(server);

    process.kill(server.pid, 'SIGKILL');
    await eventually(async () =>
      expect(await serverOf(env.MUSTER_DATA)).toEqual({
        port: server.port,
        pid: expect.toSatisfy((pid) => pid !== server.pid),
      }),
    );
    const connection = await eventually(() => Connection.connect({ address: `127.0.0.1:${server.port}` }));
    const { config } = await eventually(() => connection.workflowService.describeNamespace({ namespace: 'default' }));
    await connection.close();
    expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBe(30 * 86_400);

    second.child.kill('SIGTERM');
    expect((await second.done).code).toBe(143);
    expect(await serverOf(env.MUSTER_DATA)).toBeNull();
  });

  it.each([
    ['empty', ''],
    ['not a database', 'x'.repeat(5_000)],
  ])('heals a database that is %s, and keeps every file from other users', async (_name, content) => {
    const env = {
      MUSTER_DATA: scratch({ 'temporal.db': content, 'temporal.log': '', 'temporal.port': '', 'muster.db': '' }),
    };
    const running = launch(['run', 'table/clinic', '--pace', '500'], env);
    const openToOthers = () =>
      readdirSync(env.MUSTER_DATA).filter((name) => statSync(join(env.MUSTER_DATA, name)).mode & 0o077);
    await eventually(() => expect(running.stdout).toContain('Round 1'));
    expect(openToOthers()).toEqual([]);
    expect((await running.done).code).toBe(0);
    expect(openToOthers()).toEqual([]);
  });
});

describe('muster', () => {
  it('escalates with a proof, takes a decision, and leaves a record that verifies under pinned keys', async () => {
    const env = onSharedServer();
    const file = (name) => join(env.MUSTER_DATA, name);
    const run = await muster(['run', 'table/deadlock', '--id', 'wings', '--json'], env);
    expect([run.code, run.stderr]).toEqual([0, '']);
    expect(JSON.parse(run.stdout)).toMatchObject({
      id: 'wings',
      status: 'awaiting-human',
      plan: null,
      escalations: [{ subject: null, proved: true }],
    });
    expect(await muster(['decide', 'wings', '--choose', 'maybe', '--reason', 'x'], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('hold, renegotiate'),
    });

    const decided = await muster(
      ['decide', 'wings', '--choose', 'plan-1', '--reason', 'Least harm.', '--json', '--record', file('r.jsonl')],
      env,
    );
    expect(JSON.parse(decided.stdout)).toMatchObject({
      status: 'closed',
      escalations: [],
      plan: { choices: [{}, {}] },
    });

    writeFileSync(file('ours.json'), (await muster(['keys', 'wings'], env)).stdout);
    writeFileSync(file('theirs.json'), (await muster(['keys'], { MUSTER_DATA: scratch() })).stdout);
    const pinned = await muster(['verify', file('r.jsonl'), '--keys', file('ours.json'), '--json']);
    expect(JSON.parse(pinned.stdout)).toMatchObject({
      valid: true,
      complete: true,
      keysPinned: true,
      forecasts: 'reproduced',
    });
    expect(await muster(['verify', file('r.jsonl'), '--keys', file('theirs.json')])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('entry 1 is bad'),
    });
    expect((await muster(['verify', file('r.jsonl')])).stdout).toContain('only self-consistency');

    const lines = readFileSync(file('r.jsonl'), 'utf8').split('\n');
    writeFileSync(file('edited.jsonl'), lines.with(2, lines[2].replace('east', 'west')).join('\n'));
    expect(await muster(['verify', file('edited.jsonl')])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('entry 3 is bad'),
    });
  });

  it.skipIf(!existsSync('/dev/full'))('exits 1 when its output cannot be written', () => {
    const full = openSync('/dev/full', 'w');
    const args = [packagePath('dist', 'cli', 'main.js'), 'analyze', 'table/clinic', '--json'];
    const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', full, 'pipe'], encoding: 'utf8' });
    closeSync(full);
    expect([status, stderr]).toEqual([1, expect.stringContaining('no space left')]);
  });

  it.each(['s.json', './link.json', 'data/muster.db', 'own.mjs'])(
    'refuses to write its record over %s',
    async (target) => {
      const text = JSON.stringify(CLINIC);
      const folder = scratch({
        's.json': text,
        'data/muster.db': '',
        'muster.config.mjs': "export { default } from './own.mjs';",
        'own.mjs': 'export default {};',
      });
      linkSync(join(folder, 's.json'), join(folder, 'link.json'));
      const answer = await muster(['run', 's.json', '--record', target], { MUSTER_DATA: 'data' }, folder);
      expect(answer).toMatchObject({ code: 2, stderr: expect.stringContaining('Give --record another file') });
      expect(readFileSync(join(folder, 's.json'), 'utf8')).toBe(text);
    },
  );

  it("keeps a scenario's text from steering the terminal", async () => {
    const scenario = {
      ...CLINIC,
      name: '\u001b[2JClinic',
      issues: [{ ...CLINIC.issues[0], options: ['\u001b]0;x\u0007', 'b\r'] }, CLINIC.issues[1]],
    };
    const { code, stdout } = await muster(
      ['run', 's.json'],
      onSharedServer(),
      scratch({ 's.json': JSON.stringify(scenario) }),
    );
    expect(code).toBe(0);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });

  it.each([
    [['run', 'wrong.yaml', '--json'], 'wrong.yaml:1: domain: "tabel" is not known. Did you mean "table"?'],
    [['run', 'wildfire/road-closed'], 'Did you mean "wildfire/road-closure"?'],
    [['run', 'table/clinic', '--seed', 'x'], 'whole number'],
    [['run', 'table/clinic', '--record', 'no/such/folder.jsonl'], 'cannot be written'],
    [['analyze', 'wildfire/normal'], 'Only a table'],
    [['verify', 'missing.jsonl'], 'no such file'],
    [['frobnicate'], 'unknown command'],
  ])('answers %j with exit 2 before anything starts', async (args, complaint) => {
    const folder = scratch({ 'wrong.yaml': 'domain: tabel\n' });
    expect(await muster(args, {}, folder)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(complaint) });
    expect(() => readFileSync(join(folder, '.muster', 'muster.db'))).toThrow();
  });
});
