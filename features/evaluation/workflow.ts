import { proxyActivities, sleep, startChild, workflowInfo } from '@temporalio/workflow';
import { calling, quick } from '../../workflows/activities.ts';
import type { WorkflowHooks } from '../../workflows/follow-ups.ts';
import { roundWorkflowId, WORKFLOW_TASK_TIMEOUT_MS } from '../../workflows/messages.ts';
import type { EvaluationActivities } from './activities.ts';

const BUSY_PAUSE_MS = 5_000;
const LONGEST_PAUSE_MS = 600_000;

const options = { startToCloseTimeout: '3 hours', heartbeatTimeout: '5s' } as const;
const backoff = { initialInterval: '1s', backoffCoefficient: 2, maximumInterval: '1 minute' } as const;

/** These count a judge's failures themselves. */
const { openEvaluation, judgeOutputs } = calling<EvaluationActivities>(proxyActivities({ ...options, retry: backoff }));
const { postScores } = calling<EvaluationActivities>(
  proxyActivities({ ...options, retry: { ...backoff, maximumAttempts: 8 } }),
);
const local = quick<EvaluationActivities>();

/** Each round's evaluation is left to run by itself. Starting it needs no worker. */
export const evaluationHooks: WorkflowHooks = {
  afterRound: (round) =>
    startChild<typeof evaluation>('evaluation', {
      args: [round],
      workflowId: `${roundWorkflowId(workflowInfo().workflowId, round.round)}/evaluation`,
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
      parentClosePolicy: 'ABANDON',
      cancellationType: 'ABANDON',
    }),
};

/** Scores the turns of one round that has ended. If it fails, the round stays in the backlog for all to see. */
export async function evaluation(round: { incidentId: string; round: number }): Promise<void> {
  // Collecting the turns takes less than a trip to the server does, so the first try is local.
  const { outputIds, concurrency, perActivity, toPhoenix } = await local
    .openEvaluation(round)
    .catch(() => openEvaluation(round));

  const lane = async (): Promise<void> => {
    while (outputIds.length > 0) {
      const request = { ...round, outputIds: outputIds.splice(0, perActivity) };
      for (let pauses = 0; (await judgeOutputs(request)) === 'busy'; pauses += 1) {
        await sleep(Math.min(BUSY_PAUSE_MS * 2 ** pauses, LONGEST_PAUSE_MS));
      }
    }
  };
  await Promise.all(Array.from({ length: concurrency }, lane));

  if (toPhoenix) await postScores(round);
}
