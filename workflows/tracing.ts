import { headersWithContext } from '@temporalio/interceptors-opentelemetry-v2/lib/instrumentation.js';
import { interceptors as fromPlugin } from '@temporalio/interceptors-opentelemetry-v2/lib/workflow-interceptors.js';
import type { WorkflowInterceptors } from '@temporalio/workflow';

/** The interceptors of Temporal's plugin, less two kinds of span. */
export function interceptors(): WorkflowInterceptors {
  const all = fromPlugin();
  // Replay runs no query or validator, so the ids that their spans drew would shift those of all later spans, and a
  // trace would break when its workflow moved to another worker.
  for (const inbound of all.inbound ?? []) {
    inbound.handleQuery = (input, next) => next(input);
    inbound.validateUpdate = (input, next) => next(input);
  }
  // Each attempt at an activity has a span already. A second around it would nearly double the spans of a round.
  for (const outbound of all.outbound ?? []) {
    outbound.scheduleActivity = (input, next) => next({ ...input, headers: headersWithContext(input.headers) });
    outbound.scheduleLocalActivity = (input, next) => next({ ...input, headers: headersWithContext(input.headers) });
  }
  return all;
}
