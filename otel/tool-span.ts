import { SpanStatusCode, trace } from '@opentelemetry/api';
import { ERROR_TYPE, GEN_AI, MUSTER, OPERATION } from './names.ts';

/** A search calls some tools hundreds of times a step, and a span costs more than most of those calls. */
const SPANS_PER_TOOL = 4;

/** Makes `execute_tool` spans under the active span. Make one for each step, since it counts that step's calls. */
export function traceTools(): <Result>(name: string, call: () => Result) => Result {
  const tracer = trace.getTracer('muster');
  const calls = new Map<string, number>();
  let untraced = 0;
  return (name, call) => {
    const count = (calls.get(name) ?? 0) + 1;
    calls.set(name, count);
    // Messages are few, and are what a reader of the trace looks for.
    if (count > SPANS_PER_TOOL && name !== 'submit_message') {
      untraced += 1;
      trace.getActiveSpan()?.setAttribute(MUSTER.untracedToolCalls, untraced);
      return call();
    }
    const span = tracer.startSpan(`${OPERATION.tool} ${name}`, {
      attributes: { [GEN_AI.operation]: OPERATION.tool, [GEN_AI.toolName]: name, [GEN_AI.toolType]: 'function' },
    });
    try {
      const result = call();
      const planHash = planHashIn(result);
      if (planHash) span.setAttribute(MUSTER.planHash, planHash);
      return result;
    } catch (error) {
      span.setAttribute(ERROR_TYPE, 'tool-error').setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  };
}

function planHashIn(result: unknown): string | null {
  const named = typeof result === 'object' && result !== null && 'planHash' in result;
  return named && typeof result.planHash === 'string' ? result.planHash : null;
}
