import { incidentWorkflowId } from '../../service/process/muster.ts';

/** The history of each run of an incident's workflow, oldest first. */
export async function incidentHistories(muster, id) {
  const workflowId = incidentWorkflowId(muster, id);
  const histories = [];
  let runId;
  do {
    const history = await muster.client.workflow.getHandle(workflowId, runId).fetchHistory();
    histories.unshift(history);
    runId = history.events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId;
  } while (runId);
  return histories;
}
