import { defineQuery, defineSignal, defineUpdate } from '@temporalio/workflow';
import type { WriterPosition } from '../protocol/record/writer.ts';
import type { RoundOrder } from '../protocol/reducers/round.ts';
import type { Decision } from '../protocol/request.ts';

// What was not sealed with the store's key reaches a handler as undefined.

/** To the incident: the id of evidence that waits in the store. */
export const evidenceSignal = defineSignal<[id: string]>('evidence');

/** To the incident: the id of an order, such as a pause, that waits in the store. */
export const controlSignal = defineSignal<[id: string]>('control');

/** To the incident. It answers once the decision is in the record, or fails once it is refused. */
export const decideUpdate = defineUpdate<void, [Decision]>('decide');

export interface Progress {
  writer: WriterPosition;
  /** Nothing more will happen until a person or new evidence comes. */
  idle: boolean;
  /** Its clock has a timer running. */
  ticking: boolean;
  stateVersion: number;
  round: number | null;
  /** Evidence and controls that are acknowledged and have no result yet. */
  pending: number;
}

export const progressQuery = defineQuery<Progress>('progress');

/** From a round to its incident: the script has evidence for after this exchange. */
export const cueSignal = defineSignal<[{ round: number; exchange: number }]>('cue');

/** From the incident to its round. */
export const orderSignal = defineSignal<[RoundOrder]>('order');

/** To a round: the person in this seat has an answer in the store. */
export const answerSignal = defineSignal<[agent: string]>('answer');

/** A killed worker holds up a workflow task for this long. */
export const WORKFLOW_TASK_TIMEOUT_MS = 4_000;

export function roundWorkflowId(incidentWorkflowId: string, round: number): string {
  return `${incidentWorkflowId}/round-${round}`;
}
