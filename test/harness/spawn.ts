import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../files/package-path.ts';
import { NO_JUDGE_MODEL } from './files.ts';

/** What the tests' own environment must not pass on to the command. */
const OUTSIDE = /^(MUSTER_|ANTHROPIC_|OPENAI_|OTEL_|SENTRY_|DEEPGRAM_|PHOENIX_|TEMPORAL_(?!CLI_PATH))/;

/** Starts the built command. `done` resolves with its exit code and output, which also grow on the returned object. */
export function spawnMuster(args, env = {}, cwd = undefined) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTSIDE.test(name)));
  const child = spawn(process.execPath, [packagePath('dist', 'cli', 'main.js'), ...args], {
    cwd,
    env: { ...inherited, ...NO_JUDGE_MODEL, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const command = { child, stdout: '', stderr: '', done: undefined };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (chunk) => {
      command[stream] += chunk;
    });
  }
  command.done = once(child, 'close').then(([code]) => ({ code, stdout: command.stdout, stderr: command.stderr }));
  return command;
}
