import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, inject, it, onTestFinished } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, launchServer } from '../harness/server.ts';
import { parseLines } from '../releases/release.ts';

const RELEASED_COMMIT = '2e3d536';
const git = (...args) => spawnSync('git', args, { cwd: packagePath(), maxBuffer: 2 ** 28 });
const lacksHistory = git('cat-file', '-e', RELEASED_COMMIT).status !== 0 && !process.env.CI;

/** The released server, built from this repository's history on today's packages. */
async function launchReleased(env) {
  const cwd = scratch();
  execFileSync('tar', ['-x'], { cwd, input: git('archive', RELEASED_COMMIT).stdout });
  symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'));
  execFileSync(packagePath('node_modules', '.bin', 'tsc'), ['--noCheck'], { cwd });
  execFileSync(process.execPath, ['dist/scripts/bundle-workflows.js'], { cwd });
  const child = spawn(process.execPath, ['dist/cli/main.js', 'serve', '--port', '0'], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const ended = once(child, 'exit');
  const kill = () => child.kill('SIGKILL') && ended;
  onTestFinished(kill);
  const failure = text(child.stderr).then((said) => Promise.reject(new Error(`The released server ended: ${said}`)));
  const [greeting] = await Promise.race([once(child.stdout, 'data'), failure]);
  return { ...clientFor(String(greeting).match(/http:\S+\d/)[0]), kill };
}

it.skipIf(lacksHistory)(
  "goes on with the release's open incidents in every status, and changes none of their entries",
  async () => {
    const env = {
      MUSTER_DATA: scratch(),
      TEMPORAL_ADDRESS: inject('temporalAddress'),
      MUSTER_ADMIN_TOKEN: ADMIN_TOKEN,
    };
    const old = await launchReleased(env);
    await old.start('agreed', CLINIC, { status: 'agreed' }, { keepOpen: true });
    await old.start('waiting', DEADLOCK, { status: 'awaiting-human' });
    await old.start('asking', (await loadScenario('dispatch/one-ambulance')).scenario, {
      escalations: [{ cause: 'question' }],
    });
    await old.start('paused', CLINIC, { rounds: [{}] }, { paceMs: 2_000 });
    await old.post('/incidents/paused/pause', { id: 'pause' });
    await old.until('/incidents/paused', { paused: true, status: 'negotiating' });
    await old.start('negotiating', CLINIC, { rounds: [{ exchanges: 1, outcome: null }] }, { paceMs: 3_000 });
    const ids = ['agreed', 'waiting', 'asking', 'paused', 'negotiating'];
    const recordOf = async (api, id) => parseLines(await api.read(`/incidents/${id}/record`)).slice(0, -1);
    const before = await Promise.all(ids.map((id) => recordOf(old, id)));
    expect(await old.post('/incidents/agreed/evidence', budgetNeeds('in-flight', 40))).toMatchObject({ status: 202 });
    await old.kill();

    const api = clientFor((await launchServer(env)).origin);
    await api.until('/incidents/negotiating', { status: 'closed', plan: expect.any(Object) });
    await eventually(async () =>
      expect((await recordOf(api, 'agreed')).filter(({ data }) => data.evidence?.id === 'in-flight')).toHaveLength(1),
    );
    await api.until('/incidents/agreed', { status: 'agreed' });
    await api.until('/incidents/paused', { paused: true, plan: null });
    await api.post('/incidents/paused/resume', { id: 'resume' });
    await api.until('/incidents/paused', { status: 'closed', plan: expect.any(Object) });
    for (const id of ['waiting', 'asking']) {
      await eventually(async () => {
        const [{ id: escalationId, stateVersion, options }] = (await api.read(`/incidents/${id}`)).escalations;
        const decision = { id: escalationId, escalationId, stateVersion, choice: options[0].id, reason: 'The first.' };
        expect(await api.post(`/incidents/${id}/decisions`, decision)).toMatchObject({ status: 200 });
      });
      await api.until(`/incidents/${id}`, { status: 'closed' });
    }

    for (const [index, id] of ids.entries()) {
      expect((await recordOf(api, id)).slice(0, before[index].length)).toEqual(before[index]);
      expect(await api.read(`/incidents/${id}/verification`)).toMatchObject({ error: null });
    }
  },
);
