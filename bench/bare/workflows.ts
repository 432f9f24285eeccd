import {
  CancellationScope,
  defineSignal,
  executeChild,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { WORKFLOW_TASK_TIMEOUT_MS } from '../../workflows/messages.ts';
import type { activities } from './worker.ts';

// The least that Temporal can do in the shape of Muster's work. The timeouts are Muster's own.

const { nothing, write, call } = proxyActivities<typeof activities>({
  startToCloseTimeout: '2 minutes',
  heartbeatTimeout: '3s',
  cancellationType: 'TRY_CANCEL',
  retry: { initialInterval: '200ms' },
});

export interface Child {
  type: string;
  taskQueue: string;
  args: unknown[];
}

/** The same parent starts a bare round or one of Muster's. */
export function parent({ type, taskQueue, args }: Child): Promise<unknown> {
  const workflowId = `${workflowInfo().workflowId}/round-1`;
  return executeChild(type, { taskQueue, args, workflowId, workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS });
}

export async function bareRound(steps: number, agents: number): Promise<void> {
  for (let step = 0; step < steps; step++) {
    await Promise.all(Array.from({ length: agents }, () => nothing()));
    await write();
  }
}

/** One HTTP request, which the signal `abort` cancels. */
export async function bareCall(url: string): Promise<void> {
  const scope = new CancellationScope();
  setHandler(defineSignal('abort'), () => scope.cancel());
  await scope.run(() => call(url)).catch(() => {});
}
