import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import pLimit from 'p-limit';
import { Sealer } from '../../temporal/sealing.ts';

const POLL_MS = 500;
const QUERIES_AT_ONCE = 4;

/** Temporal's own account. A record cannot show whether anything is still there to hear the person it waits for. */
export function watchTemporal(address) {
  const connection = Connection.lazy({ address, channelArgs: { 'grpc.max_reconnect_backoff_ms': 1_000 } });
  const client = new Client({ connection });

  async function list(query) {
    const found = [];
    for await (const workflow of client.workflow.list({ query })) found.push(workflow);
    return found;
  }

  /** Says whether there was a running incident or round, and `strike` got to it before it ended. */
  async function strikeOne(random, strike) {
    try {
      const { workflowId, runId } = random.pick(
        await list('ExecutionStatus = "Running" AND WorkflowType IN ("incident", "round")'),
      );
      await strike(client.workflow.getHandle(workflowId, runId), { workflowId, runId });
      return true;
    } catch {
      return false;
    }
  }

  return {
    terminateOne: (random) => strikeOne(random, (workflow) => workflow.terminate()),
    resetOne: (random) =>
      strikeOne(random, async (workflow, workflowExecution) => {
        const tasks = (await workflow.fetchHistory()).events.filter(
          (event) => event.workflowTaskCompletedEventAttributes,
        );
        const request = {
          namespace: 'default',
          workflowExecution,
          requestId: randomUUID(),
          resetReapplyExcludeTypes: random.pick([[], [1, 2]]),
        };
        await client.workflowService.resetWorkflowExecution({
          ...request,
          workflowTaskFinishEventId: random.pick(tasks).eventId,
        });
      }),
    /** Waits until nothing runs but one idle workflow for each incident that `store` has open, and gives their ids. */
    async settled({ store, signal, onProgress, onBusy }) {
      const { workflow: sealed } = new Client({
        connection,
        dataConverter: new Sealer(store.keys.secret).dataConverter,
      });
      const isIdle = async ({ type, workflowId }) =>
        type === 'incident' && (await sealed.getHandle(workflowId).query('progress')).idle;
      for (let before = 0; ; await sleep(POLL_MS, undefined, { signal })) {
        const running = await list('ExecutionStatus = "Running"').catch(() => null);
        if (!running) continue;
        const others = running.filter(({ type }) => type !== 'incident');
        const ask = (workflow) => isIdle(workflow).catch(() => false);
        const idle = others.length > 0 ? [] : await pLimit(QUERIES_AT_ONCE).map(running, ask);
        const busy = others.length > 0 ? others : running.filter((_workflow, index) => !idle[index]);
        const ids = running.map(({ workflowId }) => workflowId.split('/')[1]);
        const open = await store.epochs.unfinished();
        const unmatched = [
          ...open.flatMap(({ id, resting }) => (resting && ids.includes(id) ? [] : id)),
          ...ids.filter((id) => !open.some((one) => one.id === id)),
        ];
        onBusy([...busy.map(({ workflowId }) => workflowId), ...unmatched]);
        if (busy.length + unmatched.length === 0) return ids;
        if (busy.length !== before) onProgress();
        before = busy.length;
      }
    },
    rollovers: async () => (await client.workflow.count('ExecutionStatus = "ContinuedAsNew"')).count,
    failed: async () => (await list('ExecutionStatus IN ("Failed", "TimedOut")')).map(({ workflowId }) => workflowId),
    close: () => client.connection.close(),
  };
}
