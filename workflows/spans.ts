import { type Attributes, type Span, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api';
import { isCancellation } from '@temporalio/workflow';
import { ERROR_TYPE, GEN_AI, MUSTER, OPERATION } from '../otel/names.ts';
import type { RoundResult, RoundSetup } from '../protocol/reducers/round.ts';
import type { TurnFailure, TurnState } from '../protocol/reducers/turn.ts';
import { NO_ANSWER } from '../protocol/seat.ts';
import { explain } from './failure.ts';

/** Evidence that made a round necessary, and the span in which the incident received it. */
export interface Cause {
  evidenceId: string;
  traceId: string;
  spanId: string;
}

/** Where the incident received its evidence. Only those spans can say who sent it. */
export class Causes {
  readonly #signalled = new Map<string, Span>();

  /** Call it in the signal's handler. */
  received(evidenceId: string): void {
    const span = trace.getActiveSpan()?.setAttribute(MUSTER.evidenceId, evidenceId);
    if (span && !this.#signalled.has(evidenceId)) this.#signalled.set(evidenceId, span);
  }

  /** Evidence from the script, the system or an earlier run came by no signal here, so it gets a span now. */
  of({ causedBy }: RoundSetup): Cause[] {
    return causedBy.map((evidenceId) => {
      const { traceId, spanId } = (this.#signalled.get(evidenceId) ?? mark(evidenceId)).spanContext();
      return { evidenceId, traceId, spanId };
    });
  }
}

function mark(evidenceId: string): Span {
  const span = trace.getTracer('muster').startSpan('evidence', { attributes: { [MUSTER.evidenceId]: evidenceId } });
  span.end();
  return span;
}

/** Each round is the root of a trace of its own, since an incident's may last for days. */
export function inRoundSpan(
  setup: RoundSetup,
  causes: Cause[],
  negotiate: () => Promise<RoundResult>,
): Promise<RoundResult> {
  const attributes = {
    [GEN_AI.operation]: OPERATION.round,
    [GEN_AI.workflowName]: 'round',
    [MUSTER.stateVersion]: setup.stateVersion,
    [MUSTER.causedBy]: setup.causedBy,
  };
  const links = causes.map(({ evidenceId, ...ids }) => ({
    context: { ...ids, traceFlags: TraceFlags.SAMPLED },
    attributes: { [MUSTER.evidenceId]: evidenceId },
  }));
  return trace
    .getTracer('muster')
    .startActiveSpan(`${OPERATION.round} round`, { root: true, attributes, links }, (span) =>
      ending(span, async () => {
        const result = await negotiate();
        span.setAttribute(MUSTER.outcome, result.outcome);
        const [agreed, tied] = result.outcome === 'agreed' ? result.plans : [];
        if (agreed && !tied) span.setAttribute(MUSTER.planHash, agreed.planHash);
        return result;
      }),
    );
}

/** `take` is given a way to add what its steps found out. */
export function inTurnSpan(
  { setup, exchange, agent }: { setup: RoundSetup; exchange: number; agent: string },
  take: (describe: (found: Attributes) => void) => Promise<TurnState>,
): Promise<TurnState> {
  const attributes = {
    [GEN_AI.operation]: OPERATION.turn,
    [GEN_AI.agentId]: agent,
    [GEN_AI.agentName]: agent,
    [MUSTER.agentKind]: kindOf(setup, agent),
    [MUSTER.exchange]: exchange,
    [MUSTER.stateVersion]: setup.stateVersion,
  };
  return trace.getTracer('muster').startActiveSpan(`${OPERATION.turn} ${agent}`, { attributes }, (span) =>
    ending(span, async () => {
      const turn = await take((found) => span.setAttributes(found));
      // A person's silence is no fault of the service.
      if (turn.failure?.reason === NO_ANSWER) span.setAttribute(MUSTER.outcome, NO_ANSWER);
      else if (turn.failure) fail(span, turn.failure);
      else span.setAttribute(MUSTER.outcome, 'messages');
      return turn;
    }),
  );
}

export function kindOf({ speakers }: RoundSetup, agent: string): string | undefined {
  return speakers.find(({ id }) => id === agent)?.kind;
}

async function ending<Result>(span: Span, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (isCancellation(error)) span.setAttribute(MUSTER.outcome, 'cancelled');
    else fail(span, explain(error));
    throw error;
  } finally {
    span.end();
  }
}

function fail(span: Span, { reason, detail }: TurnFailure): void {
  span.setAttributes({ [MUSTER.outcome]: 'failed', [ERROR_TYPE]: reason });
  span.setStatus({ code: SpanStatusCode.ERROR, message: detail });
}
