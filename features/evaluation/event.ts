import { ROOT_CONTEXT, TraceFlags, trace } from '@opentelemetry/api';
import { EVALUATION, GEN_AI, MUSTER } from '../../otel/names.ts';
import { router } from '../../otel/router.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import type { Score } from './score.ts';
import type { Output } from './store/outputs.ts';
import type { GraderKey } from './store/scores.ts';

/** A pass is 1 and a failure 0. An unscored criterion has no number, so that no average takes it for either. */
export const SCORE_VALUES = { pass: 1, fail: 0, unscored: undefined } as const;

/**
 * The judged span ended long ago and takes no more events, so they ride on a child of it. The child is dated to the end
 * of the exchange, so that a late verdict does not stretch the trace.
 */
export function emitScores(telemetry: Telemetry, { turn, at }: Output, grader: GraderKey, scores: Score[]): void {
  if (!turn?.spanId || !turn.traceId || scores.length === 0) return;
  const { traceId, spanId } = turn;
  const parent = trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED });
  const time = new Date(at);
  const span = trace.getTracer('muster').startSpan(EVALUATION.event, { startTime: time }, parent);
  router.adopt(span, telemetry.emit, {
    [GEN_AI.conversationId]: turn.incidentId,
    [MUSTER.round]: turn.round,
    [MUSTER.policy]: grader.policy,
    [MUSTER.judge]: grader.judge,
  });
  for (const { criterion, verdict, explanation } of scores) {
    const attributes = {
      [EVALUATION.name]: criterion,
      [EVALUATION.label]: verdict,
      [EVALUATION.score]: SCORE_VALUES[verdict],
      [EVALUATION.explanation]: explanation,
    };
    span.addEvent(EVALUATION.event, attributes, time);
  }
  span.end(time);
}
