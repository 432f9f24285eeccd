import {
  type ActivityOptions,
  proxyActivities,
  proxyLocalActivities,
  type UntypedActivities,
  uuid4,
} from '@temporalio/workflow';
import type { Answer, Declining } from '../activities/calls.ts';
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
function calling<Work extends object>(proxy: UntypedActivities): Work {
  const callTo = (name: string) => async (request: object) => {
    const call = uuid4();
    const activity = proxy[name] as (request: object) => Promise<Answer<object> | Declining | undefined>;
    const answer = await activity({ ...request, call }).catch((error: unknown) => {
      const failure = finalFailureIn(error);
      throw failure?.call === call ? new GaveUp(failure) : error;
    });
    if (answer?.call !== call) throw new Error(`The result of ${name} is not the answer to this call.`);
    if ('declined' in answer) throw new Error(`${name} must be an ordinary activity here.`);
    return answer.result;
  };
  return new Proxy({} as Work, { get: (_target, name) => callTo(String(name)) });
}

export function patient<Work extends object>(): Work {
  return calling(proxyActivities(PATIENT));
}

export const activities = patient<Activities>();

/**
 * Short work is tried as a local activity first, which spares the server its round trips. A local activity holds back
 * the workflow's signals and one of the worker's slots, so it has one brief try. Whatever fails, declines or runs out
 * of time there goes the ordinary way, with its retries, and joins the simulator's job if that is still running.
 */
const local = calling<Activities>(
  proxyLocalActivities({ startToCloseTimeout: '500ms', retry: { maximumAttempts: 1 } }),
);

export function recordExchange(request: ExchangeRequest): Promise<Move[] | null> {
  return local.recordExchange(request).catch(() => activities.recordExchange(request));
}

/**
 * After a crash, Temporal repeats every local activity since the last workflow task ended. The store refuses a check
 * once the incident has written anything after it, and the incident then has to resume from its record. An ordinary
 * write ends the workflow task and so prevents that, which is worth its cost where a person may be waiting.
 */
export function writeRecord(request: Parameters<Activities['writeRecord']>[0], mayBeLocal = false): Promise<string> {
  const ordinary = (): Promise<string> => activities.writeRecord(request);
  return mayBeLocal ? local.writeRecord(request).catch(ordinary) : ordinary();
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
  const { type } = request.check;
  const ordinary = (): Promise<Finding> => activities[CHECKS[type]](request);
  // Evidence that arrives during one of these must be heard before their plan takes effect.
  const mayCommit = type === 'gate' || type === 'decision';
  return mayCommit && !unattended ? ordinary() : local[CHECKS[type]](request).catch(ordinary);
}

/** A step that runs out of attempts fails its turn, and not the round. */
export function takeStep(request: StepRequest & { agentKind: string | undefined }): Promise<StepFact> {
  const ordinary = (): Promise<StepFact> => activities.takeStep(request).catch(failedStep);
  return request.agentKind === 'rules' && request.paceMs === 0 ? local.takeStep(request).catch(ordinary) : ordinary();
}

function failedStep(error: unknown): StepFact {
  if (!(error instanceof GaveUp) || error.failure.blames !== 'agent') throw error;
  const { reason, detail, spend = NO_SPEND } = error.failure;
  return { outcome: 'failed', failure: { reason, detail }, ...spend };
}
