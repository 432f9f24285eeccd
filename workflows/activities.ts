import { type ActivityOptions, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Check, Finding } from '../protocol/checks/findings.ts';

/** Generous, since each death of a worker costs one. Activities stop sooner on failures of their own. */
const ATTEMPTS_THROUGH_OUTAGES = 30;

/** Beyond a step's own deadline, which the activity keeps, so that only a stuck worker meets Temporal's. */
const STEP_GRACE_MS = 30_000;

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
  return proxyActivities<Activities>({ ...boundedOptions, startToCloseTimeout }).takeStep(request);
};
