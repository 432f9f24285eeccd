import {
  type ActivityOptions,
  proxyActivities,
  proxyLocalActivities,
  type UntypedActivities,
  uuid4,
} from '@temporalio/workflow';
import type { Answer } from '../activities/calls.ts';
import type { CheckRequest } from '../activities/check.ts';
import type { Activities } from '../activities/index.ts';
import type { ExchangeRequest } from '../activities/record-exchange.ts';
import type { StepRequest } from '../activities/take-step.ts';
import type { Finding } from '../protocol/checks/findings.ts';
import { NO_SPEND, type StepFact } from '../protocol/reducers/turn.ts';
import type { Move } from '../protocol/tally.ts';
import { finalFailureIn, GaveUp } from './failure.ts';

/**
 * Attempts are not limited, since waiting for a store or a worker is not failing. An activity counts the faults of its
 * agent or simulator itself, and keeps its own deadlines. A dead worker is found by its heartbeat.
 */
const PATIENT = {
  startToCloseTimeout: '3 hours',
  heartbeatTimeout: '3s',
  cancellationType: 'TRY_CANCEL',
  retry: { initialInterval: '200ms', backoffCoefficient: 2, maximumInterval: '10s' },
} as const satisfies ActivityOptions;

/** Throws `GaveUp` when the activity has, for a fault of its agent or simulator. */
export function calling<Work extends object>(proxy: UntypedActivities): Work {
  const callTo = (name: string) => async (request: object) => {
    const call = uuid4();
    const activity = proxy[name] as (request: object) => Promise<Answer<object> | undefined>;
    const answer = await activity({ ...request, call }).catch((error: unknown) => {
      const failure = finalFailureIn(error);
      throw failure?.call === call ? new GaveUp(failure) : error;
    });
    if (answer?.call !== call) throw new Error(`The result of ${name} is not the answer to this call.`);
    return answer.result;
  };
  return new Proxy({} as Work, { get: (_target, name) => callTo(String(name)) });
}

export function patient<Work extends object>(): Work {
  return calling(proxyActivities(PATIENT));
}

/** One try, in the workflow's own worker. */
export function quick<Work extends object>(): Work {
  return calling(proxyLocalActivities({ startToCloseTimeout: '10s', retry: { maximumAttempts: 1 } }));
}

export const activities = patient<Activities>();

/**
 * An unattended incident tries its short work as local activities first, which spares the server most of its round
 * trips. They hold signals back while they run, but no person waits on those. Whatever fails there goes the ordinary
 * way, with its retries.
 *
 * The rule: an incident's own writes are never local activities. After a crash, Temporal repeats every local activity
 * since the last workflow task ended. A round's steps and exchanges then give their first result again, but the store
 * refuses a check once the incident has written anything after it. An ordinary write ends the workflow task, so the
 * checks before it are never repeated.
 */
const local = quick<Activities>();

export function recordExchange(request: ExchangeRequest, unattended = false): Promise<Move[] | null> {
  const ordinary = (): Promise<Move[] | null> => activities.recordExchange(request);
  return unattended ? local.recordExchange(request).catch(ordinary) : ordinary();
}

const CHECKS = {
  intake: 'assessEvidence',
  agenda: 'prepareRound',
  gate: 'gatePlan',
  decision: 'weighDecision',
  escalation: 'frameEscalation',
  advance: 'advanceTime',
  arrival: 'findArrival',
  conclusion: 'concludeIncident',
} as const;

export function runCheck(request: CheckRequest, unattended = false): Promise<Finding> {
  const name = CHECKS[request.check.type];
  const ordinary = (): Promise<Finding> => activities[name](request);
  return unattended ? local[name](request).catch(ordinary) : ordinary();
}

/** A step that runs out of attempts fails its turn, and not the round. */
export function takeStep(
  request: StepRequest & { agentKind: string | undefined },
  unattended = false,
): Promise<StepFact> {
  const ordinary = (): Promise<StepFact> => activities.takeStep(request).catch(failedStep);
  const isShort = request.agentKind === 'rules' && request.paceMs === 0;
  return unattended && isShort ? local.takeStep(request).catch(ordinary) : ordinary();
}

function failedStep(error: unknown): StepFact {
  if (!(error instanceof GaveUp) || error.failure.blames !== 'agent') throw error;
  const { reason, detail, spend = NO_SPEND } = error.failure;
  return { outcome: 'failed', failure: { reason, detail }, ...spend };
}
