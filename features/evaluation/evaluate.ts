import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { suggest } from '../../files/spelling.ts';
import { isModelKind } from '../../models/settings.ts';
import { addUsage, type ShownUsage, shownUsage } from '../../models/usage.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Usage } from '../../protocol/step.ts';
import type { Archive } from '../../service/process/archive.ts';
import { openTelemetry, telemetrySettings } from '../../service/process/telemetry.ts';
import { type ExportFormat, exportReport } from './export.ts';
import { applyGate, type Gate } from './gate.ts';
import type { Judging } from './grader.ts';
import { openJudging } from './grader.ts';
import { postToPhoenix } from './phoenix.ts';
import { type Repeats, repeatRun } from './repeat.ts';
import { changesBetween, type EvaluationReport, reportOn, type VerdictChanges } from './report.ts';
import { estimate, type Pass, scoreAll } from './score-all.ts';
import { type EvaluationTarget, type Selection, select } from './selection.ts';
import { evaluationSettings } from './settings.ts';
import { evaluationOf } from './store/index.ts';
import { INCIDENTS } from './store/outputs.ts';

/** The local judge gains little from more. */
const MOST_THREADS = 4;

export interface EvaluationRequest extends Pass {
  target: EvaluationTarget;
  limit?: number | undefined;
  rerun: boolean;
  /** How many times each output is judged. */
  times: number;
  maxFailRate?: number | undefined;
  gated?: string[] | undefined;
  out?: { file: string; format: ExportFormat } | undefined;
  warn(message: string): void;
}

export interface Evaluation extends EvaluationReport {
  /** What this command paid for. Verdicts that were already stored cost nothing. */
  usage: ShownUsage;
  /** Why the judge was given up on, if it was. */
  fault: string | null;
  gate: Gate | null;
  /** Of a rerun, against the original turns. */
  changes: VerdictChanges | null;
  repeats: Repeats | null;
}

type Scored = Omit<Evaluation, 'usage' | 'repeats'> & { usage: Usage };

export interface DryRun {
  dryRun: true;
  policy: string;
  judge: EvaluationReport['judge'];
  selected: number;
  due: number;
  modelCalls: number;
  inputTokens: number;
  turnsToRetake: number;
}

async function prepare(archive: Archive, { scorer }: Judging, request: EvaluationRequest): Promise<Selection> {
  const criteria = scorer.criteria.map(({ id }) => id);
  const stranger = request.gated?.find((id) => !criteria.includes(id));
  if (stranger !== undefined)
    throw new Refusal('invalid', `The policy has no criterion "${stranger}". ${suggest(stranger, criteria)}`);
  const selection = await select(archive, request.target, criteria, request.limit);
  for (const ignored of selection.ignored) request.warn(`Ignored ${ignored}.`);
  return selection;
}

/** Reads and checks everything, and neither scores nor calls a model. */
export async function rehearse(archive: Archive, request: EvaluationRequest): Promise<DryRun> {
  const judging = await openJudging(archive);
  const { key, grader } = judging.scorer;
  const selection = await prepare(archive, judging, request);
  const selected = selection.outputs.length;
  return {
    dryRun: true,
    policy: key.policy,
    judge: { kind: grader.judge.kind, id: key.judge },
    selected,
    ...(await estimate(archive, judging.scorer, selection, request)),
    turnsToRetake: request.rerun ? selected : 0,
  };
}

export async function evaluate(
  archive: Archive,
  env: NodeJS.ProcessEnv,
  request: EvaluationRequest,
): Promise<Evaluation> {
  const { judge } = evaluationSettings(archive.settings);
  const { claude, openai } = archive.settings.models;
  const missing = isModelKind(judge) && archive.settings.models[judge].missing;
  if (missing) throw new Refusal('invalid', missing);
  if (request.rerun && claude.missing && openai.missing) {
    throw new Refusal('invalid', `--rerun needs a model. ${claude.missing} Or set OPENAI_BASE_URL.`);
  }
  // Only a turn has a span to put its verdicts on.
  const telemetry = 'incidentId' in request.target ? await openTelemetry(archive, telemetrySettings(env)) : undefined;
  try {
    const judging = await openJudging(archive, telemetry, { threads: Math.min(MOST_THREADS, availableParallelism()) });
    const original = await prepare(archive, judging, request);
    const first = await score(archive, judging, original, request);
    const { result, outputs } = request.rerun
      ? await rerun(archive, judging, { original, first }, request)
      : { result: first, outputs: original.outputs };
    const { out, maxFailRate, gated, times } = request;
    const again = times > 1 && result.fault === null ? await repeatRun(judging, original, request) : null;
    addUsage(result.usage, again?.usage);
    if (out) await writeFile(out.file, exportReport(archive, result, outputs, out.format));
    return {
      ...result,
      usage: shownUsage(result.usage),
      fault: result.fault ?? again?.fault ?? null,
      repeats: again?.repeats ?? null,
      gate: maxFailRate === undefined ? null : applyGate(result, maxFailRate, gated),
    };
  } finally {
    await telemetry?.close();
  }
}

async function score(
  { store }: Archive,
  judging: Judging,
  selection: Selection,
  request: EvaluationRequest,
): Promise<Scored> {
  const { scorer, phoenix } = judging;
  const { scope } = selection;
  if (scope.source !== INCIDENTS) {
    await evaluationOf(store).outputs.add(selection.outputs);
    await selection.keep?.();
    await evaluationOf(store).labels.add(selection.labels);
  }
  const spent = await scoreAll(store, judging, selection, request);
  if (scope.source === INCIDENTS) {
    await evaluationOf(store).backlog.settle(scope.incidentId);
    if (phoenix)
      await postToPhoenix(store, phoenix, scorer, scope).catch((error: Error) => request.warn(error.message));
  }
  return { ...(await reportOn(store, scorer, selection)), ...spent, gate: null, changes: null };
}

async function rerun(
  archive: Archive,
  judging: Judging,
  { original, first }: { original: Selection; first: Scored },
  request: EvaluationRequest,
): Promise<{ result: Scored; outputs: Selection['outputs'] }> {
  const { retakeTurns } = await import('./rerun.ts');
  const { selection, silent, usage } = await retakeTurns(archive, original, request);
  const { scorer } = judging;
  // Silence breaks no criterion, and must not pass for a fix.
  const mute = selection.outputs.filter(({ id }) => silent.has(id));
  await evaluationOf(archive.store).outputs.add(mute);
  await scorer.keep(
    mute.map((output) => scorer.giveUp(output, silent.get(output.id) ?? '')),
    false,
  );
  const spoken = await score(
    archive,
    judging,
    { ...selection, outputs: selection.outputs.filter(({ id }) => !silent.has(id)) },
    request,
  );
  for (const more of [first.usage, spoken.usage]) addUsage(usage, more);
  const report = await reportOn(archive.store, scorer, selection);
  const fault = first.fault ?? spoken.fault;
  return {
    result: { ...report, usage, fault, gate: null, changes: changesBetween(first, report) },
    outputs: selection.outputs,
  };
}
