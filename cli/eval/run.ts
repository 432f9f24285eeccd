import { extname } from 'node:path';
import { type EvaluationRequest, evaluate, rehearse } from '../../features/evaluation/evaluate.ts';
import type { EvaluationTarget } from '../../features/evaluation/selection.ts';
import { openArchive } from '../../features/index.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { print, printError, printJson } from '../output.ts';
import { dryRunLines, evaluationLines } from './lines.ts';
import { repeatLines } from './repeat-lines.ts';

const PROGRESS_INTERVAL_MS = { terminal: 100, log: 5_000 };

import { audit } from '../../store/audit.ts';
import { userName } from '../user.ts';

export interface EvalOptions {
  traces?: string;
  service?: string;
  incident?: string;
  all?: boolean;
  set?: string;
  judge?: string;
  judgeModel?: string;
  policy?: string;
  limit?: number;
  concurrency?: number;
  dryRun?: boolean;
  retryUnscored?: boolean;
  repeat?: number;
  rerun?: boolean;
  model?: string;
  prompts?: string;
  maxFailRate?: number;
  gate?: string;
  out?: string;
  json?: boolean;
}

export async function runEval(file: string | undefined, options: EvalOptions): Promise<void> {
  const request = await requestOf(file, options);
  const env = { ...process.env, ...overridesOf(options) };
  const archive = await openArchive(env);
  const result = await (options.dryRun ? rehearse(archive, request) : evaluate(archive, env, request))
    .then(async (done) => {
      if (request.out && !options.dryRun) {
        const subject =
          options.incident ?? options.set ?? options.service ?? (options.all ? 'all incidents' : 'a file of cases');
        await audit(archive.store.db, {
          action: 'exported',
          by: userName(),
          subject,
          detail: 'its verdicts, to a file',
        });
      }
      return done;
    })
    .finally(() => archive.store.close());
  if (options.json) printJson(result);
  else
    print(
      ('dryRun' in result ? dryRunLines(result) : [...evaluationLines(result), ...repeatLines(result.repeats)]).join(
        '\n',
      ),
    );
  if ('dryRun' in result) return;

  const { fault, gate } = result;
  // Muster runs without the local model. A gate still fails on what went unscored.
  const isFatal = fault !== null && result.judge.kind !== 'local';
  if (fault)
    printError(`${isFatal ? 'The judge was given up on. ' : ''}${fault} Run the same command to go on from here.`);
  if (gate && !gate.passed) printError(`The gate failed: ${gate.problems.join('; ')}.`);
  if (isFatal || gate?.passed === false) process.exitCode = 1;
}

function overridesOf({ judge, judgeModel, policy, concurrency, model, prompts }: EvalOptions): NodeJS.ProcessEnv {
  const given = {
    MUSTER_JUDGE: judge,
    MUSTER_JUDGE_MODEL: judgeModel,
    MUSTER_POLICY: policy,
    MUSTER_JUDGE_CONCURRENCY: concurrency?.toString(),
    MUSTER_MODEL_CONCURRENCY: concurrency?.toString(),
    MUSTER_MODEL: model,
    MUSTER_VOTE_MODEL: model,
    MUSTER_PROMPTS: prompts,
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

async function requestOf(file: string | undefined, options: EvalOptions): Promise<EvaluationRequest> {
  const { limit, repeat: times = 1, rerun = false, retryUnscored = false, maxFailRate, gate, out } = options;
  const target = targetOf(file, options);
  if (rerun && !('incidentId' in target))
    throw new Refusal('invalid', '--rerun takes stored turns. Give it --incident or --all.');
  if (!rerun && (options.model ?? options.prompts) !== undefined) {
    throw new Refusal('invalid', "--model and --prompts go with --rerun. The judge's model is --judge-model.");
  }
  if (rerun && times > 1) throw new Refusal('invalid', 'Give --repeat or --rerun, and not both.');
  if (gate !== undefined && maxFailRate === undefined)
    throw new Refusal('invalid', '--gate goes with --max-fail-rate.');
  const gated = gate?.split(',').map((id) => id.trim());
  const exported = out === undefined ? undefined : await exportOf(out, file, options.traces, options.policy);
  return {
    target,
    limit,
    rerun,
    times,
    retryUnscored,
    maxFailRate,
    gated,
    out: exported,
    onProgress: progress(),
    warn: printError,
  };
}

function targetOf(file: string | undefined, { traces, service, incident, all, set }: EvalOptions): EvaluationTarget {
  const [target, another]: EvaluationTarget[] = [
    ...(file === undefined ? [] : [{ file }]),
    ...(traces === undefined ? [] : [{ traces }]),
    ...(service === undefined ? [] : [{ service }]),
    ...(set === undefined ? [] : [{ set }]),
    ...(incident === undefined ? [] : [{ incidentId: incident }]),
    ...(all ? [{ incidentId: undefined }] : []),
  ];
  if (!target || another)
    throw new Refusal(
      'invalid',
      'Give exactly one of a file of cases, --traces, --service, --incident, --all and --set.',
    );
  return target;
}

async function exportOf(out: string, ...inputs: (string | undefined)[]): Promise<EvaluationRequest['out']> {
  const format = extname(out).slice(1).toLowerCase();
  if (format !== 'jsonl' && format !== 'csv') throw new Refusal('invalid', `${out}: must end in .jsonl or .csv.`);
  await (await import('../out-file.ts')).requireWritable(out, '--out', inputs);
  return { file: out, format };
}

/** One line that is written over on a terminal, and a line now and then in a log. */
function progress(): EvaluationRequest['onProgress'] {
  const { isTTY } = process.stderr;
  let shownAt = performance.now();
  return (what, done, total) => {
    if (done < total && performance.now() - shownAt < PROGRESS_INTERVAL_MS[isTTY ? 'terminal' : 'log']) return;
    shownAt = performance.now();
    process.stderr.write(`${what} ${done} of ${total}${isTTY && done < total ? '\r' : '\n'}`);
  };
}
