import { z } from 'zod';
import { packagePath } from '../../files/package-path.ts';
import { readText } from '../../files/text.ts';
import { type CallModel, connectModel } from '../../models/call.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Settings } from '../../service/process/settings.ts';
import type { Judging } from './activities.ts';
import { type Grader, JudgeUnavailable } from './judge/judge.ts';
import { type Ask, modelJudge } from './judge/model.ts';
import { rulesJudge } from './judge/rules/judge.ts';
import { loadPolicy } from './policy.ts';
import { Scorer } from './scorer.ts';
import { evaluationSettings } from './settings.ts';

const PROMPT_BYTES = 64 * 1024;
const MAX_OUTPUT_TOKENS = 8_192;
const CALL_TIMEOUT_MS = 90_000;

/** The configured policy and judge, for `judgeText`. A mistake in the policy file is refused here. */
export async function openGrader(settings: Settings): Promise<Grader> {
  const evaluation = evaluationSettings(settings);
  const policy = await loadPolicy(evaluation.policyFile);
  if (evaluation.judge === 'rules') return { policy, judge: rulesJudge };
  const prompt = await readText(packagePath('features', 'evaluation', 'judge', 'prompt.md'), PROMPT_BYTES);
  return {
    policy,
    judge: modelJudge(evaluation.model, prompt, askClaude(connectModel(settings.model), evaluation.model)),
  };
}

export async function openJudging(archive: Archive, telemetry?: Telemetry): Promise<Judging> {
  const { settings } = archive;
  const { concurrency, sample, phoenix } = evaluationSettings(settings);
  return {
    scorer: new Scorer(archive, await openGrader(settings), telemetry),
    concurrency,
    sample,
    phoenix: phoenix && { ...phoenix, withExplanations: settings.model.captureContent },
  };
}

function askClaude(callModel: CallModel, model: string): Ask {
  return async ({ system, user, schema, signal }) => {
    const { $schema: _dialect, ...shape } = z.toJSONSchema(schema);
    const timeout = AbortSignal.timeout(CALL_TIMEOUT_MS);
    const { failure, reply, text, tokens, sent } = await callModel(
      { model, maxTokens: MAX_OUTPUT_TOKENS, system, messages: [{ role: 'user', content: user }], answer: shape },
      { signal: signal ? AbortSignal.any([signal, timeout]) : timeout },
    );
    if (failure && !reply) {
      signal?.throwIfAborted();
      if (timeout.aborted) throw new JudgeUnavailable(`No reply came within ${CALL_TIMEOUT_MS} ms.`, true);
      if (failure.retryable || failure.fatal)
        throw new JudgeUnavailable(failure.detail, !failure.fatal, failure.retryAfterMs);
    }
    const usage = { modelCalls: Number(sent), inputTokens: tokens.input, outputTokens: tokens.output };
    return { text: reply ? text : null, problem: failure?.detail ?? null, usage };
  };
}
