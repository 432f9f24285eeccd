#!/usr/bin/env node

import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { addAgent } from './commands/agent.ts';
import { addAnalyze } from './commands/analyze.ts';
import { addAudit } from './commands/audit.ts';
import { addCompare } from './commands/compare.ts';
import { addDecide } from './commands/decide.ts';
import { addDiff } from './commands/diff.ts';
import { addDoctor } from './commands/doctor.ts';
import { addErase } from './commands/erase.ts';
import { addEval } from './commands/eval.ts';
import { addFork } from './commands/fork.ts';
import { addImport } from './commands/import.ts';
import { addInit } from './commands/init.ts';
import { addKeys } from './commands/keys.ts';
import { addMemory } from './commands/memory.ts';
import { addPrune } from './commands/prune.ts';
import { addRebuild } from './commands/rebuild.ts';
import { addRedteam } from './commands/redteam.ts';
import { addReport } from './commands/report.ts';
import { addRun } from './commands/run.ts';
import { addServe } from './commands/serve.ts';
import { addSimulator } from './commands/simulator.ts';
import { addToken } from './commands/token.ts';
import { addVerify } from './commands/verify.ts';
import { addWorker } from './commands/worker.ts';
import { describeError, exitCodeOf } from './exit.ts';
import { printError } from './output.ts';

const { version }: { version: string } = createRequire(import.meta.url)('muster/package.json');

const program = new Command('muster')
  .description(
    'Independent agents negotiate a plan for a simulated emergency, and leave a record that anyone can check.',
  )
  .version(version)
  .option('--config <file>', 'a module that adds your own domains (default: muster.config.ts, .js or .mjs)')
  .on('option:config', (file: string) => {
    process.env.MUSTER_CONFIG = file;
  })
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

// Each command imports what it needs when it runs, so that none pays for loading the others.
for (const add of [
  addRun,
  addDecide,
  addFork,
  addDiff,
  addReport,
  addVerify,
  addAnalyze,
  addCompare,
  addRedteam,
  addEval,
  addImport,
  addMemory,
  addKeys,
  addServe,
  addToken,
  addAudit,
  addAgent,
  addSimulator,
  addInit,
  addWorker,
  addPrune,
  addErase,
  addRebuild,
  addDoctor,
])
  add(program);

// A reader that has gone, such as `head`, is no reason to abandon an incident or the embedded server.
let lostOutput: Error | undefined;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') lostOutput ??= error;
});
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) printError(describeError(error));
  process.exitCode = exitCodeOf(error);
  if (process.exitCode === 1 && process.env.SENTRY_DSN)
    await (await import('../otel/faults.ts')).reportLastFault(error);
}

const flush = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((done) => stream.write('', () => setImmediate(done)));
await flush(process.stdout);
if (lostOutput) {
  printError(`Standard output could not be written: ${lostOutput.message}`);
  process.exitCode ||= 1;
}
await flush(process.stderr);
// An exporter goes on retrying a dead collector for many seconds after it has been given up on, and cannot be stopped.
setTimeout(() => process.exit(), 0).unref();
