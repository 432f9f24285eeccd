import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { diagnose } from '../../cli/doctor/diagnose.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { embeddings, whisper } from '../harness/loopback.ts';
import { fail, modelServer, say } from '../harness/model-server.ts';

const finding = async (name, env) => (await diagnose(env)).find((check) => check.name === name);

it('finds the embedded server and a named cluster, and makes nothing', async () => {
  const folder = scratch();
  const { PATH, HOME, XDG_CACHE_HOME, TEMPORAL_CLI_PATH } = process.env;
  const env = { PATH, HOME, XDG_CACHE_HOME, TEMPORAL_CLI_PATH, MUSTER_DATA: join(folder, 'data') };
  expect(await finding('Temporal', env)).toMatchObject({ status: 'ok', detail: expect.stringContaining('embedded') });
  expect(await finding('Temporal', { ...env, TEMPORAL_ADDRESS: inject('temporalAddress') })).toMatchObject({
    status: 'ok',
  });
  expect(await finding('Database', env)).toMatchObject({ status: 'ok' });
  expect(readdirSync(folder)).toEqual([]);
});

it.each([
  [
    'Temporal',
    () => ({ TEMPORAL_ADDRESS: inject('temporalAddress'), TEMPORAL_NAMESPACE: 'absent' }),
    'namespace "absent"',
  ],
  ['Temporal', () => ({ TEMPORAL_CLI_PATH: join(scratch(), 'temporal') }), 'is not a program'],
  ['Database', () => ({ MUSTER_DATABASE_URL: 'mysql://db' }), 'postgres://'],
  ['Settings', () => ({ MUSTER_HISTORY_DAYS: 'long' }), 'MUSTER_HISTORY_DAYS'],
  ['Data folder', () => ({ MUSTER_DATA: join(scratch({ file: '' }), 'file', 'data') }), 'is not a folder'],
  [
    'Domains',
    () => ({ MUSTER_CONFIG: join(scratch({ 'c.mjs': 'export default { domains: [{}] }' }), 'c.mjs') }),
    'defineDomain',
  ],
])('names the cause and a fix when %s is wrong: case %#', async (name, env, cause) => {
  expect(await finding(name, env())).toEqual({
    name,
    status: 'failed',
    detail: expect.stringContaining(cause),
    fix: expect.any(String),
  });
});

it('exits 1 when a check fails', async () => {
  const { code, stdout } = await muster(['doctor', '--json', '--config', 'absent.mjs'], {}, scratch());
  expect([code, JSON.parse(stdout).healthy]).toEqual([1, false]);
});

it('tries one call on each configured model, and names the one that fails', async () => {
  const claude = await modelServer(say({ ready: true }));
  const local = await modelServer((body) => (body.model === 'gone' ? fail(404) : say('Ready.')), 'openai');
  const others = { ...(await embeddings()).env, ...(await whisper('[BLANK_AUDIO]')).env };
  const named = { MUSTER_MODEL: 'small', MUSTER_JUDGE: 'openai', MUSTER_JUDGE_MODEL: 'gone' };
  const checks = await diagnose({ ...claude.env, ...local.env, ...others, ...named });

  expect([claude, local].map(({ requests }) => requests.map(({ body }) => body.model).sort())).toEqual([
    ['claude-haiku-5-5', 'claude-sonnet-5-6'],
    ['gone', 'small'],
  ]);
  expect(checks.slice(-5)).toMatchObject([
    { name: 'Claude', status: 'ok' },
    {
      status: 'failed',
      detail: expect.stringMatching(/^small answered.*not with the JSON.*gone failed: .*no such model/),
    },
    { name: 'Local judge', status: 'ok' },
    { name: 'Embeddings', status: 'ok' },
    { name: 'Speech', status: 'ok' },
  ]);
  const unconfigured = await diagnose({ XDG_CACHE_HOME: scratch() });
  expect(unconfigured.slice(-5).map(({ status }) => status)).toEqual(Array(5).fill('absent'));
});
