import { startChild, workflowInfo } from '@temporalio/workflow';
import type { Batch } from '../protocol/record/entry.ts';
import type { evaluation } from './evaluation.ts';
import { roundWorkflowId, WORKFLOW_TASK_TIMEOUT_MS } from './messages.ts';

/** Starts the evaluation of each round of an incident, and leaves it to run by itself. */
export class Evaluations {
  #starting = 0;

  /** Temporal drops a child that it has not started when the parent's run ends. Starting needs no worker. */
  get allStarted(): boolean {
    return this.#starting === 0;
  }

  /** Call it once the batch is in the record. */
  follow(incidentId: string, { drafts }: Batch): void {
    for (const { type, round } of drafts) {
      if (type !== 'round.ended' || round === null) continue;
      this.#starting += 1;
      void startChild<typeof evaluation>('evaluation', {
        args: [{ incidentId, round }],
        workflowId: `${roundWorkflowId(workflowInfo().workflowId, round)}/evaluation`,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
        parentClosePolicy: 'ABANDON',
        cancellationType: 'ABANDON',
      })
        // The round is in the backlog either way, and an incident must never fail for its judge.
        .catch(() => {})
        .finally(() => {
          this.#starting -= 1;
        });
    }
  }
}
