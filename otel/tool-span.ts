import { trace } from '@opentelemetry/api';
import { GEN_AI, MUSTER, OPERATION } from './names.ts';
import type { ToolCalls } from './tool-calls.ts';

/** Makes `execute_tool` spans under the active span. */
export function traceTools({ traced, untraced }: ToolCalls): void {
  const tracer = trace.getTracer('muster');
  if (untraced > 0) trace.getActiveSpan()?.setAttribute(MUSTER.untracedToolCalls, untraced);
  for (const { name, startMs, endMs, planHash } of traced) {
    const attributes = {
      [GEN_AI.operation]: OPERATION.tool,
      [GEN_AI.toolName]: name,
      [GEN_AI.toolType]: 'function',
      ...(planHash && { [MUSTER.planHash]: planHash }),
    };
    tracer.startSpan(`${OPERATION.tool} ${name}`, { attributes, startTime: startMs }).end(endMs);
  }
}
