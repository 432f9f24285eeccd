import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import which from 'which';
import { packagePath } from '../../files/package-path.ts';
import { lacksChromium, openPage, sees } from '../e2e/browser.ts';
import { eventually } from '../harness/muster.ts';
import { lastingPort } from '../harness/ports.ts';
import { parseLines } from '../releases/release.ts';

const INSTALL_PATIENCE_MS = 900_000;
const token = 'an-admin-token-for-this-test-alone';

const lacksPython = !which.sync('python3', { nothrow: true }) && !process.env.CI;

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

/** Runs shell commands for the length of the test, and gives a function that reads their output so far. */
function keepRunning(cwd, commands) {
  // npx does not pass signals on, so they get a process group of their own to be stopped by.
  const child = spawn('sh', ['-c', `${commands}\nwait`], {
    cwd,
    env: { ...env, MUSTER_ADMIN_TOKEN: token },
    detached: true,
  });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  onTestFinished(async () => {
    process.kill(-child.pid, 'SIGTERM');
    await closed;
  });
  return () => output;
}

async function serve(cwd) {
  const output = keepRunning(cwd, 'npx --no muster serve --port 0 --json');
  return (await eventually(() => JSON.parse(output()))).url;
}

function tutorial(name) {
  const text = readFileSync(packagePath('docs', name), 'utf8');
  return {
    files: [...text.matchAll(/^```\w+ title="([^"]+)"\n(.*?)^```/gms)].map(([, file, code]) => [file, code]),
    commands: [...text.matchAll(/^```sh\n(.*?)^```/gms)].map(([, lines]) => lines),
  };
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
    for (const [name, code] of tutorial('your-own-domain.md').files) writeFileSync(join(folder, name), code);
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

  it.skipIf(lacksPython || lacksChromium)(
    'runs the Python tutorial as written, but on free ports',
    async () => {
      const project = join(folder, 'surge');
      mkdirSync(project);
      const ports = { 7401: await lastingPort(), 7402: await lastingPort() };
      const moved = (text) => text.replace(/740[12]/g, (port) => ports[port]);
      const shell = async (commands) => (await run(project, 'sh', '-ec', moved(commands))).stdout;
      const { files, commands } = tutorial('your-own-simulator.md');
      const [install, start, negotiate, ...rest] = commands;

      await shell(install);
      expect(files).toHaveLength(3);
      for (const [name, code] of files) {
        expect(readFileSync(join(project, name), 'utf8')).toBe(code);
        writeFileSync(join(project, name), moved(code));
      }
      const output = keepRunning(project, start);
      await eventually(() => expect(output().match(/is listening/g)).toHaveLength(2));
      expect(await shell(negotiate)).toContain('The simulator reproduced every forecast.');

      const record = parseLines(readFileSync(join(project, 'surge.jsonl')));
      const ofType = (...types) => record.filter(({ type }) => types.includes(type)).map(({ data }) => data);
      expect(ofType('round.ended')).toMatchObject([{ outcome: 'voided' }, { outcome: 'committed' }]);
      expect(ofType('turn.failed', 'message.dropped')).toEqual([]);
      expect(output()).toContain(record[0].data.agents.find(({ id }) => id === 'south').publicKey);

      expect(rest).toEqual(['npx muster serve\n']);
      const page = await openPage({ origin: await serve(project) }, { token });
      await page.goto('/incident?id=surge&tab=world');
      await sees(page, 'A burst pipe closes a bed in the south.');
      await sees(page.getByRole('table', { name: 'Choices' }), 'In the plan in force');
    },
    INSTALL_PATIENCE_MS,
  );

  it('writes a TypeScript project that passes the type checker, and runs', async () => {
    const project = join(folder, 'typed');
    await muster('init', 'typed', '--kind', 'typescript');
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--allowImportingTsExtensions', '--module', 'nodenext'];
    await run(project, packagePath('node_modules', '.bin', 'tsc'), ...flags, 'muster.config.ts');
    const { stdout } = await run(project, 'npx', '--no', 'muster', 'run', 'night.yaml', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ outcome: { wardsWithEnough: 3 } });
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
