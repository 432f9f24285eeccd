import { interceptors as fromPlugin } from '@temporalio/interceptors-opentelemetry-v2/lib/workflow-interceptors.js';
import type { WorkflowInterceptors } from '@temporalio/workflow';

/**
 * The interceptors of Temporal's plugin, with no spans for queries and validators. Replay runs neither, so the ids that
 * they drew would shift those of all later spans, and a trace would break when its workflow moved to another worker.
 */
export function interceptors(): WorkflowInterceptors {
  const all = fromPlugin();
  for (const inbound of all.inbound ?? []) {
    inbound.handleQuery = (input, next) => next(input);
    inbound.validateUpdate = (input, next) => next(input);
  }
  return all;
}
