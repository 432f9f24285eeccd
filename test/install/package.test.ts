import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { eventually } from '../harness/muster.ts';

const INSTALL_PATIENCE_MS = 900_000;
const token = 'an-admin-token-for-this-test-alone';

// As in a user's shell: nothing of this checkout's npm run, and no setting of Muster's.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|MUSTER_|NODE_ENV|VITEST|TEST$)/.test(name)),
);

const SOURCES = {
  async 'npm pack'(folder) {
    const { stdout } = await run(packagePath(), 'npm', 'pack', '--silent', '--pack-destination', folder);
    return join(folder, stdout.trim().split('\n').at(-1));
  },
  'a git URL': async () => `git+${pathToFileURL(packagePath())}`,
};

function run(cwd, program, ...args) {
  return promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });
}

/** Runs `npx muster serve` for the length of the test, and gives its address. */
async function serve(cwd) {
  // npx does not pass signals on, so the server gets a process group of its own to be stopped by.
  const child = spawn('npx', ['--no', 'muster', 'serve', '--port', '0', '--json'], {
    cwd,
    env: { ...env, MUSTER_ADMIN_TOKEN: token },
    detached: true,
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  onTestFinished(async () => {
    process.kill(-child.pid, 'SIGTERM');
    await once(child, 'close');
  });
  return (await eventually(() => JSON.parse(output))).url;
}

describe.each(Object.keys(SOURCES))('installed from %s into an empty folder', (source) => {
  let folder;
  const muster = async (...args) => JSON.parse((await run(folder, 'npx', '--no', 'muster', ...args, '--json')).stdout);

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'muster-install-'));
    writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await SOURCES[source](folder));
  }, INSTALL_PATIENCE_MS);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('runs a preset', async () => {
    expect(await muster('run', 'wildfire/road-closure')).toMatchObject({
      status: 'closed',
      rounds: [{ outcome: 'voided' }, { outcome: 'committed' }],
    });
    expect(await muster('doctor')).toMatchObject({ healthy: true });
  });

  it('serves the console', async () => {
    const url = await serve(folder);
    const page = await (await fetch(url)).text();
    const script = await fetch(new URL(page.match(/<script src="([^"]+)"/)[1], url));
    expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
  });

  if (source !== 'npm pack') return;

  it("runs the tutorial's code", async () => {
    const tutorial = readFileSync(packagePath('docs', 'your-own-domain.md'), 'utf8');
    for (const [, name, code] of tutorial.matchAll(/^```\w+ title="([^"]+)"\n(.*?)^```/gms)) {
      writeFileSync(join(folder, name), code);
    }
    expect((await run(folder, 'node', '--test', '--test-reporter', 'tap', 'oxygen.test.mjs')).stdout).toContain(
      '# pass 1',
    );
    expect(await muster('run', 'night.yaml', '--record', 'night.jsonl')).toMatchObject({
      status: 'closed',
      outcome: { wardsWithEnough: 3 },
    });
    expect(await muster('verify', 'night.jsonl')).toMatchObject({ valid: true, forecasts: 'reproduced' });

    const { createClient } = await import(
      pathToFileURL(join(folder, 'node_modules', 'muster', 'dist', 'sdk', 'index.js')).href
    );
    const client = createClient({ url: await serve(folder), token });
    await client.start({
      id: 'served',
      scenario: { domain: 'oxygen', name: 'Served', supply: 9, wards: [{ id: 'only', usual: 2, need: 3 }] },
    });
    await eventually(async () =>
      expect(await client.summary('served')).toMatchObject({ outcome: { wardsWithEnough: 1 } }),
    );
  });

  it('ships the medical example, whose agent can be registered', async () => {
    const child = spawn('node', ['node_modules/muster/dist/examples/medical/agent.js', '--port', '0'], { cwd: folder });
    onTestFinished(() => child.kill());
    const [url] = String(await once(child.stdout, 'data')).match(/http[^,]+/);
    expect(await muster('agent', 'add', 'county', url)).toMatchObject({ skills: ['wildfire-medical'] });
  });

  it('has types that accept the tutorial and refuse a mistake', async () => {
    const sound = readFileSync(join(folder, 'oxygen.mjs'), 'utf8');
    const check = (code) => {
      writeFileSync(join(folder, 'typed.ts'), code);
      const flags = ['--noEmit', '--strict', '--noImplicitAny', 'false', '--skipLibCheck', '--module', 'nodenext'];
      return run(folder, packagePath('node_modules', '.bin', 'tsc'), ...flags, 'typed.ts');
    };
    await check(sound);
    await expect(
      check(sound.replace('open: ({ supply, wards })', 'open: ({ suply: supply, wards })')),
    ).rejects.toMatchObject({ stdout: expect.stringContaining('suply') });
  });
});
