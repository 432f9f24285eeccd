import { ApplicationFailure, Context } from '@temporalio/activity';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../protocol/limits.ts';
import { AppendRefused, OutOfStep } from '../protocol/record/append-errors.ts';
import type { Spend } from '../protocol/reducers/turn.ts';
import { SimulatorFault, SimulatorUnavailable } from '../simulator/faults.ts';
import { StoreUnavailable } from '../store/outage.ts';
import type { FinalFailure } from './calls.ts';

const SIMULATOR_ATTEMPTS = 3;
const ACTIVITIES_REMEMBERED = 10_000;

/** A step has used up its attempts. What they cost counts against the budgets like any other. */
export class AgentGaveUp extends Error {
  readonly errorClass: string;
  readonly spend: Spend;

  constructor(errorClass: string, message: string, spend: Spend) {
    super(message);
    this.errorClass = errorClass;
    this.spend = spend;
  }
}

const faults = new LRUCache<string, number>({ max: ACTIVITIES_REMEMBERED });

/**
 * How many of this activity's attempts have failed by their own fault on this worker, not counting the present one.
 * Temporal's own count will not do, since it takes in every attempt that an outage cost.
 */
export function faultsSoFar(): number {
  return faults.get(activityKey()) ?? 0;
}

export function countFault(): void {
  faults.set(activityKey(), faultsSoFar() + 1);
}

function activityKey(): string {
  const { workflowExecution, activityId } = Context.current().info;
  return `${workflowExecution?.runId}/${activityId}`;
}

/** Whether the activity gives up on this error. */
export function isLastFault(error: unknown): error is SimulatorFault {
  return error instanceof SimulatorFault && (error.lasting || faultsSoFar() + 1 >= SIMULATOR_ATTEMPTS);
}

/** Tells Temporal whether to try again and, if not, tells the workflow why. Any other error is tried again for ever. */
export function failureOf(error: unknown, call: string): unknown {
  if (!(error instanceof Error)) return error;
  const message = error.message.slice(0, LIMITS.reasonLength);
  const final = (type: string, more: Pick<FinalFailure, 'blames' | 'spend'>): ApplicationFailure => {
    const details: [FinalFailure] = [{ call, reason: type, detail: message, ...more }];
    return ApplicationFailure.create({ type, message, details, nonRetryable: true, cause: error });
  };
  if (error instanceof OutOfStep)
    return ApplicationFailure.create({ type: 'out-of-step', message, nonRetryable: true, category: 'BENIGN' });
  if (error instanceof AppendRefused)
    return ApplicationFailure.create({ type: 'append-refused', message, nonRetryable: true });
  if (error instanceof StoreUnavailable) return ApplicationFailure.create({ type: 'store-unavailable', message });
  if (error instanceof SimulatorUnavailable)
    return ApplicationFailure.create({ type: 'simulator-unavailable', message });
  if (error instanceof AgentGaveUp) return final(error.errorClass, { blames: 'agent', spend: error.spend });
  if (isLastFault(error)) return final('simulator', { blames: 'simulator' });
  if (!((error as Error) instanceof SimulatorFault)) return error;
  countFault();
  return ApplicationFailure.create({ type: 'simulator', message, cause: error });
}
