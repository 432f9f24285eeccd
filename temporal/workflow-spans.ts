import { setTimeout as sleep } from 'node:timers/promises';
import { NoopSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { makeWorkflowExporter, type OpenTelemetrySinks } from '@temporalio/interceptors-opentelemetry-v2';
import type { InjectedSinks, WorkerPlugin } from '@temporalio/worker';
import type { WorkflowInfo } from '@temporalio/workflow';
import { LRUCache } from 'lru-cache';
import { log } from '../otel/log.ts';
import { GEN_AI, MUSTER, OPERATION } from '../otel/names.ts';
import type { SpanOutlet } from '../otel/router.ts';
import type { Telemetry } from '../otel/telemetry.ts';
import { subjectOf } from '../otel/workflow-id.ts';

/** A store that is down must not hold up a workflow task. */
const FLUSH_PATIENCE_MS = 500;
/** A rejected task is run again at once, so only the latest spans can come twice. */
const SPANS_REMEMBERED = 10_000;

/** Replaces the sink of Temporal's plugin, which copies memo, last result and last failure onto every span. */
export function workflowSpans(telemetry: Telemetry): WorkerPlugin {
  const emit = sinkTo(onceEach(telemetry.emit), telemetry);
  const restore = sinkTo(telemetry.restore, telemetry);
  const exporter: InjectedSinks<OpenTelemetrySinks>['exporter'] = {
    export: {
      callDuringReplay: true,
      async fn(info, spans) {
        if (info.unsafe.isReplayingHistoryEvents) {
          // A killed worker loses the spans that it had not stored yet. Replay makes them again, with the same ids.
          if (info.workflowType === 'round') restore(info, spans);
          return;
        }
        emit(info, spans);
        const round = spans.find(({ attributes }) => attributes[GEN_AI.operation] === OPERATION.round);
        if (!round) return;
        logEnd(info, round);
        // A round's turns are then in the store before anything can learn that it has returned.
        await Promise.race([telemetry.flush(), sleep(FLUSH_PATIENCE_MS, undefined, { ref: false })]);
      },
    },
  };
  return {
    name: 'muster-workflow-spans',
    configureWorker: (options) => ({ ...options, sinks: { ...options.sinks, exporter } }),
  };
}

/**
 * Temporal rejects a workflow's last task if a signal arrives during it, and runs it again. That is no replay, and it ends
 * the same spans a second time.
 */
function onceEach(outlet: SpanOutlet): SpanOutlet {
  const seen = new LRUCache<string, true>({ max: SPANS_REMEMBERED });
  return (span) => {
    const { spanId } = span.spanContext();
    if (seen.has(spanId)) return;
    seen.set(spanId, true);
    outlet(span);
  };
}

type Spans = Parameters<OpenTelemetrySinks['exporter']['export']>[0];

function sinkTo(outlet: SpanOutlet, { resource }: Telemetry): (info: WorkflowInfo, spans: Spans) => void {
  const { fn } = makeWorkflowExporter(Object.assign(new NoopSpanProcessor(), { onEnd: outlet }), resource).export;
  // It sets whatever it is given as the workflow's info on each span.
  return ({ workflowId, runId }, spans) =>
    void fn({ temporalWorkflowId: workflowId, run_id: runId } as unknown as WorkflowInfo, spans);
}

function logEnd({ workflowId }: WorkflowInfo, { attributes, spanContext }: Spans[number]): void {
  const { incidentId, round } = subjectOf(workflowId);
  const ids = { trace_id: spanContext.traceId, span_id: spanContext.spanId };
  log.info({ incident: incidentId, round, outcome: attributes[MUSTER.outcome], ...ids }, 'A round has returned.');
}
