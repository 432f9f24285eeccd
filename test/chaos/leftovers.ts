import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import pLimit from 'p-limit';

const POLL_MS = 500;
const QUERIES_AT_ONCE = 4;

/** Temporal's own account. A record cannot show whether anything is still there to hear the person it waits for. */
export function watchTemporal(address) {
  const client = new Client({ connection: Connection.lazy({ address }) });

  async function list(query) {
    const found = [];
    for await (const workflow of client.workflow.list({ query })) found.push(workflow);
    return found;
  }

  const isIdle = async ({ type, workflowId }) =>
    type === 'incident' && (await client.workflow.getHandle(workflowId).query('progress')).idle;

  return {
    /** Waits until nothing runs but idle incidents, and gives their ids. */
    async settled({ signal, onProgress, onBusy }) {
      for (let before = 0; ; await sleep(POLL_MS, undefined, { signal })) {
        const running = await list('ExecutionStatus = "Running"').catch(() => null);
        if (!running) continue;
        const others = running.filter(({ type }) => type !== 'incident');
        const ask = (workflow) => isIdle(workflow).catch(() => false);
        const idle = others.length > 0 ? [] : await pLimit(QUERIES_AT_ONCE).map(running, ask);
        const busy = others.length > 0 ? others : running.filter((_workflow, index) => !idle[index]);
        onBusy(busy.map(({ workflowId }) => workflowId));
        if (busy.length === 0) return running.map(({ workflowId }) => workflowId.split('/')[1]);
        if (busy.length !== before) onProgress();
        before = busy.length;
      }
    },
    rollovers: async () => (await client.workflow.count('ExecutionStatus = "ContinuedAsNew"')).count,
    failed: async () =>
      (await list('ExecutionStatus IN ("Failed", "Terminated", "TimedOut")')).map(({ workflowId }) => workflowId),
    close: () => client.connection.close(),
  };
}
