import { type ChildWorkflowHandle, startChild, workflowInfo } from '@temporalio/workflow';
import type { RoundOrder, RoundResult, RoundSetup } from '../protocol/reducers/round.ts';
import { NO_SPEND } from '../protocol/reducers/turn.ts';
import { orderSignal, roundWorkflowId, WORKFLOW_TASK_TIMEOUT_MS } from './messages.ts';
import type { round } from './round.ts';
import { Causes } from './spans.ts';

const LOST: RoundResult = { outcome: 'voided', spend: NO_SPEND };

/** The incident's child workflows. */
export class Rounds {
  readonly causes = new Causes();
  readonly #running = new Map<number, Promise<ChildWorkflowHandle<typeof round>>>();
  #lastOrder: Promise<void> = Promise.resolve();

  /** Never rejects: a round whose workflow fails or is terminated has no result, and is held again. */
  async run(setup: RoundSetup): Promise<RoundResult> {
    const child = startChild<typeof round>('round', {
      args: [setup, this.causes.of(setup)],
      workflowId: roundWorkflowId(workflowInfo().workflowId, setup.round),
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
      parentClosePolicy: 'TERMINATE',
      // After an older store is restored, a round of this number may still run.
      workflowIdReusePolicy: 'TERMINATE_IF_RUNNING',
    });
    this.#running.set(setup.round, child);
    try {
      return (await (await child).result()) ?? LOST;
    } catch {
      return LOST;
    } finally {
      this.#running.delete(setup.round);
    }
  }

  /**
   * Best effort: it fails only if the round has just ended, and the store refuses a voided round's writes anyway.
   * Each order waits for the one before, since Temporal may deliver two signals in flight in either order.
   */
  order(number: number, order: RoundOrder): void {
    const child = this.#running.get(number);
    if (!child) return;
    this.#lastOrder = this.#lastOrder.then(async () => (await child).signal(orderSignal, order)).catch(() => {});
  }
}
