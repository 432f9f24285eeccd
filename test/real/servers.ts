import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { lastingPort } from '../harness/ports.ts';
import { CHAT_MODEL, EMBEDDINGS_MODEL, fileOf, programOf, SPEECH_MODEL } from './install.ts';

const HOST = '127.0.0.1';
const THREADS = process.env.REAL_THREADS ?? String(Math.min(8, availableParallelism()));

/** A server on loopback for the tests of the enclosing `describe`. Its `origin` and `env` are there once it is ready. */
function useServer(describeServer) {
  const server = {};
  let [child, folder, closed] = [];
  beforeAll(async () => {
    const port = await lastingPort();
    const origin = `http://${HOST}:${port}`;
    folder = mkdtempSync(join(tmpdir(), 'muster-real-'));
    const { program, args, variables, probe, env } = describeServer({ port: String(port), origin, folder });
    const PATH = `${dirname(program)}${delimiter}${process.env.PATH}`;
    child = spawn(program, args, {
      cwd: folder,
      env: { ...process.env, PATH, ...variables },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    closed = once(child, 'close');
    let log = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        log = `${log}${chunk}`.slice(-4_000);
      });
    }
    while (!(await fetch(`${origin}${probe}`).catch(() => null))?.ok) {
      if (child.exitCode !== null || child.signalCode) throw new Error(`${program} ended as it started:\n${log}`);
      await sleep(100);
    }
    Object.assign(server, { origin, env });
  });
  afterAll(async () => {
    child?.kill('SIGKILL');
    await closed;
    rmSync(folder, { recursive: true, force: true });
  });
  return server;
}

const ggml = (model, port) => ['--model', fileOf(model), '--host', HOST, '--port', port, '--threads', THREADS];

export const useChatModel = () =>
  useServer(({ port, origin }) => ({
    // A build for the processor at hand is faster than conda-forge's.
    program: process.env.REAL_LLAMA_SERVER ?? programOf('llama', 'llama-server'),
    args: [...ggml(CHAT_MODEL, port), '--ctx-size', '8192', '--parallel', '1', '--flash-attn', 'off', '--seed', '1'],
    probe: '/health',
    env: { OPENAI_BASE_URL: `${origin}/v1`, MUSTER_MODEL: basename(CHAT_MODEL), MUSTER_MODEL_CONCURRENCY: '1' },
  }));

export const useEmbeddings = () =>
  useServer(({ port, origin }) => ({
    program: programOf('llama', 'llama-server'),
    args: [...ggml(EMBEDDINGS_MODEL, port), '--embeddings'],
    probe: '/health',
    env: { MUSTER_EMBEDDINGS_URL: `${origin}/v1/embeddings`, MUSTER_EMBEDDINGS_MODEL: basename(EMBEDDINGS_MODEL) },
  }));

export const useWhisper = () =>
  useServer(({ port, origin }) => ({
    program: programOf('whisper', 'whisper-server'),
    // It listens to 10 seconds in place of 30, which takes a third of the time.
    args: [
      ...ggml(SPEECH_MODEL, port),
      '--inference-path',
      '/v1/audio/transcriptions',
      '--convert',
      '--audio-ctx',
      '512',
    ],
    probe: '/health',
    env: { MUSTER_SPEECH_URL: `${origin}/v1` },
  }));

export const usePhoenix = () =>
  useServer(({ port, origin, folder }) => ({
    program: programOf('python', 'python'),
    args: [packagePath('test', 'real', 'serve_phoenix.py')],
    variables: {
      PHOENIX_HOST: HOST,
      PHOENIX_PORT: port,
      PHOENIX_WORKING_DIR: folder,
      PHOENIX_TELEMETRY_ENABLED: 'false',
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
      PHOENIX_DISABLE_AGENT_ASSISTANT: 'true',
      PHOENIX_ALLOWED_SANDBOX_PROVIDERS: 'NONE',
    },
    probe: '/healthz',
    env: { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${origin}/v1/traces`, PHOENIX_COLLECTOR_ENDPOINT: origin },
  }));
