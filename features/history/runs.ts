import {
  isGrpcServiceError,
  type WorkflowExecutionDescription,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import { optionalTsToDate, type Timestamp } from '@temporalio/common/lib/time.js';
import type { Muster } from '../../service/process/muster.ts';

export type Event = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>[number];

const GRPC_NOT_FOUND = 5;

export interface WorkflowRun {
  runId: string;
  /** The event with id n is at n - 1. */
  events: Event[];
}

export function timeOf(timestamp: Timestamp | null | undefined): string | null {
  return optionalTsToDate(timestamp)?.toISOString() ?? null;
}

/** The first argument of a workflow, an activity or a signal, or a result. */
export function valueIn(carrier: { payloads?: Payload[] | null } | null | undefined): unknown {
  const [payload] = carrier?.payloads ?? [];
  return payload && defaultPayloadConverter.fromPayload(payload);
}

export function eventAt({ events }: WorkflowRun, id: Event['eventId']): Event | undefined {
  return events[Number(id) - 1];
}

function nullIfGone(error: unknown): null {
  const gone = [error, error instanceof Error && error.cause].some(
    (cause) => cause instanceof WorkflowNotFoundError || (isGrpcServiceError(cause) && cause.code === GRPC_NOT_FOUND),
  );
  if (!gone) throw error;
  return null;
}

export async function describeLatest(
  { client, sealer }: Muster,
  workflowId: string,
): Promise<WorkflowExecutionDescription | null> {
  const latest = await client.workflow.getHandle(workflowId).describe().catch(nullIfGone);
  sealer.openAll(latest?.raw.pendingActivities);
  return latest;
}

/** The whole run, since an event can be told only with the earlier ones that it refers to. Null after retention. */
export async function readRun(
  { client, sealer }: Muster,
  workflowId: string,
  runId: string,
): Promise<WorkflowRun | null> {
  const history = await client.workflow.getHandle(workflowId, runId).fetchHistory().catch(nullIfGone);
  return history?.events?.length ? { runId, events: sealer.openAll(history.events) } : null;
}

/** The first run or, once retention has taken that, the oldest that is left. */
export async function oldestRun(
  muster: Muster,
  { workflowId, runId, raw }: WorkflowExecutionDescription,
): Promise<WorkflowRun | null> {
  const first = await readRun(muster, workflowId, raw.workflowExecutionInfo?.firstRunId || runId);
  if (first) return first;
  let oldest = runId;
  for (let earlier = runId; earlier; ) {
    const started = (await firstEvent(muster, workflowId, earlier))?.workflowExecutionStartedEventAttributes;
    if (started) oldest = earlier;
    earlier = started?.continuedExecutionRunId ?? '';
  }
  return readRun(muster, workflowId, oldest);
}

async function firstEvent({ client, cluster }: Muster, workflowId: string, runId: string): Promise<Event | undefined> {
  const request = { namespace: cluster.namespace, execution: { workflowId, runId }, maximumPageSize: 1 };
  const page = await client.workflowService.getWorkflowExecutionHistory(request).catch(nullIfGone);
  return page?.history?.events?.[0];
}
