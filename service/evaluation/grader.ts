import { z } from 'zod';
import type { Judging } from '../../activities/evaluation/index.ts';
import { Scorer } from '../../activities/evaluation/scorer.ts';
import { type CallModel, connectModel } from '../../agents/claude/model.ts';
import { type Grader, JudgeUnavailable } from '../../judge/judge.ts';
import { type Ask, modelJudge } from '../../judge/model.ts';
import { rulesJudge } from '../../judge/rules/judge.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import { packagePath } from '../../temporal/package-path.ts';
import type { Archive } from '../archive.ts';
import { readText } from '../read-text.ts';
import type { Settings } from '../settings.ts';
import { loadPolicy } from './policy.ts';

const PROMPT_BYTES = 64 * 1024;
const MAX_OUTPUT_TOKENS = 8_192;
const CALL_TIMEOUT_MS = 90_000;

/** The configured policy and judge, for `judgeText`. A mistake in the policy file is refused here. */
export async function openGrader({ evaluation, model }: Settings): Promise<Grader> {
  const policy = await loadPolicy(evaluation.policyFile);
  if (evaluation.judge === 'rules') return { policy, judge: rulesJudge };
  const prompt = await readText(packagePath('judge', 'prompt.md'), PROMPT_BYTES);
  return { policy, judge: modelJudge(evaluation.model, prompt, askClaude(connectModel(model), evaluation.model)) };
}

export async function openJudging(archive: Archive, telemetry?: Telemetry): Promise<Judging> {
  const { settings } = archive;
  const { concurrency, sample, phoenix } = settings.evaluation;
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
      {
        model,
        max_tokens: MAX_OUTPUT_TOKENS,
        system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
        messages: [{ role: 'user', content: user }],
        output_config: { format: { type: 'json_schema', schema: shape } },
      },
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
