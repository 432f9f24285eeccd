import { ActivityFailure, type ActivityOptions, ApplicationFailure, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Check, Finding } from '../protocol/checks/findings.ts';
import type { Spend, StepFact } from '../protocol/reducers/turn.ts';
import { explain } from './failure.ts';

/** Generous, since each death of a worker costs one. Activities stop sooner on failures of their own. */
const ATTEMPTS_THROUGH_OUTAGES = 30;

/**
 * Beyond a step's own deadline, which the activity keeps, so that only a stuck worker meets Temporal's. It is long
 * because the wait for a free model call is no part of that deadline. A dead worker is found by its heartbeat.
 */
const STEP_GRACE_MS = 30 * 60_000;

const backoff = { initialInterval: '200ms', backoffCoefficient: 2, maximumInterval: '10s' } as const;

const boundedOptions: ActivityOptions = {
  startToCloseTimeout: '2 minutes',
  heartbeatTimeout: '3s',
  cancellationType: 'TRY_CANCEL',
  retry: { ...backoff, maximumAttempts: ATTEMPTS_THROUGH_OUTAGES },
};

const bounded = proxyActivities<Activities>(boundedOptions);

/** What must reach the record is retried through any outage. */
const endless = proxyActivities<Activities>({ ...boundedOptions, retry: backoff });

export const { writeRecord, recordExchange } = endless;

/** It keeps its own deadlines, for the author and for the judge. */
export const { draftAdvisory } = proxyActivities<Activities>({ ...boundedOptions, startToCloseTimeout: '2 hours' });

const CHECKS = {
  intake: endless.assessEvidence,
  agenda: bounded.prepareRound,
  gate: bounded.gatePlan,
  decision: bounded.weighDecision,
  escalation: bounded.frameEscalation,
  advance: bounded.advanceTime,
  conclusion: bounded.concludeIncident,
};

export function runCheck(incidentId: string, check: Check): Promise<Finding> {
  return CHECKS[check.type]({ incidentId, check });
}

export const takeStep: Activities['takeStep'] = (request) => {
  const startToCloseTimeout = request.paceMs + request.allowedMs + STEP_GRACE_MS;
  return proxyActivities<Activities>({ ...boundedOptions, startToCloseTimeout })
    .takeStep(request)
    .catch(spentInVain);
};

/** A step that has used up its attempts says what they cost, which counts against the budgets like any other. */
function spentInVain(error: unknown): StepFact {
  const last = error instanceof ActivityFailure && error.cause instanceof ApplicationFailure ? error.cause : null;
  const spend = last?.details?.[0] as Spend | undefined;
  if (!spend) throw error;
  return { outcome: 'failed', failure: explain(error), ...spend };
}
