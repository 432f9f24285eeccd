import { packagePath } from '../../files/package-path.ts';
import { readText } from '../../files/text.ts';
import { type CallModel, connectModel, type ModelCall } from '../../models/call.ts';
import { timeIsUp } from '../../models/failure.ts';
import type { ModelSettings } from '../../models/settings.ts';
import { addUsage, usageOf } from '../../models/usage.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Settings } from '../../service/process/settings.ts';
import type { Store } from '../../store/store.ts';
import { type Grader, JudgeUnavailable } from './judge/judge.ts';
import { localJudge } from './judge/local/judge.ts';
import { type Ask, type JudgeQuestion, modelJudge } from './judge/model.ts';
import { rulesJudge } from './judge/rules.ts';
import type { Phoenix } from './phoenix.ts';
import { loadPolicy, withOwnChecks } from './policy.ts';
import { Scorer } from './scorer.ts';
import { evaluationSettings } from './settings.ts';

const PROMPT_BYTES = 64 * 1024;

export interface Judging {
  scorer: Scorer;
  concurrency: number;
  sample: number;
  phoenix: Phoenix | null;
}

interface GraderOptions {
  threads?: number;
  /** Where a chat model's calls are counted. */
  store?: Store;
}

/** The configured policy and judge, for `judgeText`. A mistake in the policy file is refused here. */
export async function openGrader(settings: Settings, { threads = 1, store }: GraderOptions = {}): Promise<Grader> {
  const evaluation = evaluationSettings(settings);
  const policy = await withOwnChecks(await loadPolicy(evaluation.policyFile), settings.env);
  if (evaluation.judge === 'rules') return { policy, judge: rulesJudge };
  if (evaluation.judge === 'local') return { policy, judge: await localJudge({ source: evaluation.source, threads }) };
  const prompt = await readText(packagePath('features', 'evaluation', 'judge', 'prompt.md'), PROMPT_BYTES);
  const own = settings.models[evaluation.judge];
  const callModel = connectModel(own);
  const ask = askModel(own, store?.modelCalls.counting('judge', callModel) ?? callModel);
  return { policy, judge: modelJudge(own.kind, own.judgeModel, prompt, ask) };
}

/** The local judge takes one thread, unless it has the machine to itself. */
export async function openJudging(archive: Archive, telemetry?: Telemetry, { threads = 1 } = {}): Promise<Judging> {
  const { settings, store } = archive;
  const { concurrency, sample, phoenix } = evaluationSettings(settings);
  return {
    scorer: new Scorer(archive, await openGrader(settings, { threads, store }), telemetry),
    concurrency,
    sample,
    phoenix: phoenix && { ...phoenix, withExplanations: settings.models.claude.captureContent },
  };
}

function askModel(settings: ModelSettings, callModel: CallModel): Ask {
  const { judgeModel: model, timeoutMs } = settings;

  async function callOnce({ system, user, schema, signal }: JudgeQuestion): Promise<ModelCall> {
    // The time runs from the sending, since agents' calls to a slow model can hold every slot for minutes.
    const overdue = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const call = await callModel(
      { model, system, messages: [{ role: 'user', content: user }], answer: schema },
      {
        signal: signal ? AbortSignal.any([signal, overdue.signal]) : overdue.signal,
        async beforeSend() {
          timer = setTimeout(() => overdue.abort(timeIsUp()), timeoutMs);
        },
      },
    ).finally(() => clearTimeout(timer));
    const { failure, reply } = call;
    if (!failure || reply) return call;
    signal?.throwIfAborted();
    if (overdue.signal.aborted) throw new JudgeUnavailable(`No reply came within ${timeoutMs} ms.`, true);
    if (failure.retryable || failure.fatal)
      throw new JudgeUnavailable(failure.detail, !failure.fatal, failure.retryAfterMs);
    return call;
  }

  return async (question) => {
    const first = await callOnce(question);
    // A reply that was not kept to its schema is discarded, and the same request is sent once more.
    const last = first.failure?.retryable ? await callOnce(question) : first;
    const usage = usageOf(first);
    if (last !== first) addUsage(usage, usageOf(last));
    return { text: last.reply ? last.text : null, problem: last.failure?.detail ?? null, usage };
  };
}
