import { execFile } from 'node:child_process';
import { mkdir, readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { withFileLock } from '../store/file-lock.ts';

const find = (program: string): Promise<string | null> => which(program, { nothrow: true });

/** The `temporal` program, if this machine has one: at TEMPORAL_CLI_PATH, on PATH, or in Muster's cache. */
export async function locateTemporal(env: NodeJS.ProcessEnv): Promise<string | null> {
  if (!env.TEMPORAL_CLI_PATH) return (await find('temporal')) ?? findCached(cacheOf(env));
  const named = await find(env.TEMPORAL_CLI_PATH);
  if (named) return named;
  throw new Error(`TEMPORAL_CLI_PATH is "${env.TEMPORAL_CLI_PATH}", which is not a program. Correct it or unset it.`);
}

/** Fetches the program, once, if the machine has none: from conda-forge where micromamba exists, or as the SDK does. */
export async function obtainTemporal(env: NodeJS.ProcessEnv): Promise<string> {
  const present = await locateTemporal(env);
  if (present) return present;
  const cache = cacheOf(env);
  await mkdir(join(cache, 'download'), { recursive: true });
  return withFileLock(join(cache, 'install.lock'), async () => {
    const failures: string[] = [];
    for (const install of [fromCondaForge, fromTemporal]) {
      if (await findCached(cache)) break;
      await install(cache).catch((error: Error) => failures.push(error.message));
    }
    const installed = await findCached(cache);
    if (installed) return installed;
    const advice = 'Install the Temporal CLI and put it on PATH, or name it in TEMPORAL_CLI_PATH.';
    throw new Error(`The "temporal" program was not found and could not be fetched. ${advice}\n${failures.join('\n')}`);
  });
}

function cacheOf(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster');
}

async function findCached(cache: string): Promise<string | null> {
  const downloads = await readdir(join(cache, 'download')).catch(() => []);
  const download = downloads.find((name) => name.startsWith('temporal') && !name.endsWith('.downloading'));
  return (
    (await find(join(cache, 'temporal', 'bin', 'temporal'))) ??
    (download ? find(join(cache, 'download', download)) : null)
  );
}

async function fromCondaForge(cache: string): Promise<void> {
  const micromamba = await find('micromamba');
  if (!micromamba) return;
  process.stderr.write('Installing the Temporal server from conda-forge. This happens once.\n');
  const prefix = join(cache, 'temporal');
  await promisify(execFile)(micromamba, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '-c',
    'conda-forge',
    'temporalio-cli',
  ]);
}

/** The SDK downloads the program only as part of starting a server, so one is started and stopped. */
async function fromTemporal(cache: string): Promise<void> {
  process.stderr.write('Downloading the Temporal server. This happens once.\n');
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const executable = { type: 'cached-download', downloadDir: join(cache, 'download') } as const;
  await (await TestWorkflowEnvironment.createLocal({ server: { executable } })).teardown();
}
