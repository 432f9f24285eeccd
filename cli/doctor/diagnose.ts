import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { readSettings } from '../../features/index.ts';
import { packagePath } from '../../files/package-path.ts';
import { configFile, loadDomains } from '../../service/process/config.ts';
import type { Settings } from '../../service/process/settings.ts';
import { telemetrySettings } from '../../service/process/telemetry.ts';
import { WORKFLOW_BUNDLE_PATH } from '../../temporal/bundle.ts';
import { namesCluster, reachCluster } from '../../temporal/cluster.ts';
import { locateTemporal } from '../../temporal/program.ts';
import { examineEmbeddings, examineLocalJudge, examineModels, examineSpeech } from './models.ts';

const CONNECT_TIMEOUT_MS = 5_000;

interface Diagnosis {
  name: string;
  /** `absent` is a feature that is off, which is no fault. */
  status: 'ok' | 'absent' | 'failed';
  detail: string;
  fix?: string;
}

interface Examination {
  name: string;
  /** What to do if it throws, or finds the feature absent. */
  fix: string;
  examine(env: NodeJS.ProcessEnv): Promise<string | { absent: string }>;
}

const EXAMINATIONS: Examination[] = [
  { name: 'Node', fix: 'Install Node 20.20 or later.', examine: examineNode },
  { name: 'Build', fix: 'Run "npm run build" in the checkout, or install the package again.', examine: examineBuild },
  {
    name: 'Settings',
    fix: 'Correct the variable, or unset it.',
    async examine(env) {
      readSettings(env);
      telemetrySettings(env);
      return 'every variable is well formed';
    },
  },
  {
    name: 'Domains',
    fix: 'Correct the config file, or name another with --config.',
    examine: async (env) =>
      `${(await loadDomains(env)).map(({ id }) => id).join(', ')} (${configFile(env) ?? 'no config file'})`,
  },
  { name: 'Data folder', fix: 'Point MUSTER_DATA at a folder that you can write to.', examine: examineDataFolder },
  {
    name: 'Database',
    fix: 'With MUSTER_DATABASE_URL, check its host, user, password and database. Without, run "npm rebuild better-sqlite3".',
    examine: examineDatabase,
  },
  {
    name: 'Temporal',
    fix: 'With TEMPORAL_ADDRESS, check the address, namespace, TLS settings and API key. Without, install the Temporal CLI on PATH, or name it in TEMPORAL_CLI_PATH.',
    examine: (env) => (namesCluster(env) ? examineCluster(env) : examineEmbedded(env)),
  },
  {
    name: 'Claude',
    fix: 'To use Claude as an agent or a judge, set ANTHROPIC_API_KEY, and check the models that MUSTER_MODEL and its like name.',
    examine: withSettings((settings) => examineModels(settings, 'claude')),
  },
  {
    name: 'OpenAI API',
    fix: 'To use llama.cpp, Ollama, vLLM or OpenAI, set OPENAI_BASE_URL or OPENAI_API_KEY, and name the model in MUSTER_MODEL.',
    examine: withSettings((settings) => examineModels(settings, 'openai')),
  },
  {
    name: 'Local judge',
    fix: 'It is fetched when first needed. To fetch it now, run "muster eval" on any file of cases.',
    examine: withSettings(examineLocalJudge),
  },
  {
    name: 'Embeddings',
    fix: 'To search memory by meaning too, set MUSTER_EMBEDDINGS_URL to a running /v1/embeddings.',
    examine: withSettings(examineEmbeddings),
  },
  {
    name: 'Speech',
    fix: 'To speak reports, set MUSTER_SPEECH_URL to a running Whisper server, or set DEEPGRAM_API_KEY.',
    examine: withSettings(examineSpeech),
  },
];

/** It changes nothing: no folder is made, no migration run and no server started. Each model gets one call. */
export function diagnose(env: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  return Promise.all(
    EXAMINATIONS.map(({ name, fix, examine }) =>
      examine(env).then(
        (found): Diagnosis =>
          typeof found === 'string'
            ? { name, status: 'ok', detail: found }
            : { name, status: 'absent', detail: found.absent, fix },
        (error: NodeJS.ErrnoException): Diagnosis => ({
          name,
          status: 'failed',
          detail: error.message || String(error.code),
          fix,
        }),
      ),
    ),
  );
}

/** A wrong variable is reported once, under Settings. */
function withSettings(examine: (settings: Settings) => ReturnType<Examination['examine']>): Examination['examine'] {
  return async (env) => {
    let settings: Settings;
    try {
      settings = readSettings(env);
    } catch {
      return { absent: 'not tried, since a setting is wrong' };
    }
    return examine(settings);
  };
}

async function examineNode(): Promise<string> {
  if (process.versions.node.localeCompare('20.20', 'en', { numeric: true }) < 0)
    throw new Error(`${process.version} is too old`);
  return process.version;
}

async function examineBuild(): Promise<string> {
  if (!existsSync(WORKFLOW_BUNDLE_PATH)) throw new Error('the workflow bundle is missing');
  if (!existsSync(packagePath('dist', 'console', 'index.html'))) throw new Error('the console is missing');
  return 'the workflow bundle and the console are there';
}

async function examineDataFolder({ MUSTER_DATA }: NodeJS.ProcessEnv): Promise<string> {
  const { dataFolder } = readSettings({ MUSTER_DATA });
  let nearest = dataFolder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!(await stat(nearest)).isDirectory()) throw new Error(`${nearest} is not a folder`);
  await access(nearest, constants.W_OK);
  return nearest === dataFolder ? dataFolder : `${dataFolder} will be made when it is first needed`;
}

async function examineDatabase({ MUSTER_DATABASE_URL }: NodeJS.ProcessEnv): Promise<string> {
  const { databaseUrl } = readSettings({ MUSTER_DATABASE_URL });
  if (databaseUrl) return `PostgreSQL ${await (await import('../../store/postgres.ts')).probePostgres(databaseUrl)}`;
  // This loads SQLite's native module, which is what a change of Node version breaks.
  new (await import('better-sqlite3')).default(':memory:').close();
  return 'SQLite, in the data folder';
}

async function examineCluster(env: NodeJS.ProcessEnv): Promise<string> {
  const { Connection } = await import('@temporalio/client');
  const { connectionOptions, namespace } = await reachCluster('', env);
  const where = `namespace "${namespace}" at ${connectionOptions.address}`;
  try {
    const connection = await Connection.connect({ ...connectionOptions, connectTimeout: CONNECT_TIMEOUT_MS });
    await connection
      .withDeadline(Date.now() + CONNECT_TIMEOUT_MS, () => connection.workflowService.describeNamespace({ namespace }))
      .finally(() => connection.close());
    return where;
  } catch (error) {
    throw new Error(`${where} cannot be used: ${error instanceof Error ? error.message : error}`);
  }
}

async function examineEmbedded(env: NodeJS.ProcessEnv): Promise<string | { absent: string }> {
  const program = await locateTemporal(env);
  if (!program) return { absent: 'the "temporal" program is not here yet; the first run will try to fetch it' };
  const { stdout } = await promisify(execFile)(program, ['--version'], { timeout: 2 * CONNECT_TIMEOUT_MS });
  return `embedded, ${stdout.trim()}`;
}
