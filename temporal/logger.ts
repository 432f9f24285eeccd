import { DefaultLogger, type LogEntry, type Logger } from '@temporalio/worker';
import { reportFault } from '../otel/faults.ts';
import { log } from '../otel/log.ts';
import { subjectOf } from '../otel/workflow-id.ts';

/** A workflow that throws, and one that cannot follow its history. Temporal only warns of either. */
const WORKFLOW_FAULT = /^(Workflow failed|Failing workflow task)/;

/** Attempts are logged where they are counted, without the error's words. */
const LOGGED_ELSEWHERE = /^Activity failed/;

/** An answer came for a step or a query that nobody waits for any more, as whenever evidence voids a round. */
const ROUTINE = /^(Activity|Query) not found/;

/** Temporal's own warnings and errors, as JSON lines. Only ids are passed on: the rest may hold payloads. */
export function temporalLogger(): Logger {
  return new DefaultLogger('WARN', ({ level, message, meta = {} }: LogEntry) => {
    if (LOGGED_ELSEWHERE.test(message) || ROUTINE.test(message)) return;
    const { workflowId = meta.workflow_id, runId = meta.run_id, trace_id: traceId, error } = meta;
    const { incidentId, round } = subjectOf(workflowId);
    const [fault] = WORKFLOW_FAULT.exec(message) ?? [];
    if (fault) {
      const summary = `${fault}. Its history in Temporal has the message.`;
      reportFault(error ?? summary, {
        incidentId,
        round,
        traceId,
        key: `workflow/${runId}`,
        tags: { run_id: runId },
        summary,
      });
    } else {
      const fields = {
        source: 'temporal',
        incident: incidentId,
        round,
        trace_id: traceId,
        error: error && String(error),
      };
      log[level === 'ERROR' ? 'error' : 'warn'](fields, message);
    }
  });
}
