import {
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  proxyActivities,
  proxyLocalActivities,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { ExchangeRequest } from '../activities/record-exchange.ts';
import type { StepRequest } from '../activities/take-step.ts';
import type { Check, Finding } from '../protocol/checks/findings.ts';
import type { Spend, StepFact } from '../protocol/reducers/turn.ts';
import type { Move } from '../protocol/tally.ts';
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

/**
 * An unattended incident tries its short work as local activities first, which spares the server most of its round
 * trips. They hold signals back while they run, but no person waits on those. Whatever fails there goes the ordinary
 * way, with its retries.
 *
 * A crash repeats every local activity since the last workflow task ended. A round's steps and exchanges give their
 * first result again. A check does so only until the incident next writes, so that write must never be local.
 */
const local = proxyLocalActivities<Activities>({ startToCloseTimeout: '10s', retry: { maximumAttempts: 1 } });

/** It keeps its own deadlines, for the author and for the judge. */
export const { draftAdvisory } = proxyActivities<Activities>({ ...boundedOptions, startToCloseTimeout: '2 hours' });

export const { writeRecord } = endless;

export function recordExchange(request: ExchangeRequest, unattended = false): Promise<Move[] | null> {
  const ordinary = (): Promise<Move[] | null> => endless.recordExchange(request);
  return unattended ? local.recordExchange(request).catch(ordinary) : ordinary();
}

const CHECKS = {
  intake: 'assessEvidence',
  agenda: 'prepareRound',
  gate: 'gatePlan',
  decision: 'weighDecision',
  escalation: 'frameEscalation',
  advance: 'advanceTime',
  conclusion: 'concludeIncident',
} as const;

export function runCheck(incidentId: string, check: Check, unattended = false): Promise<Finding> {
  const name = CHECKS[check.type];
  const ordinary = (): Promise<Finding> => (check.type === 'intake' ? endless : bounded)[name]({ incidentId, check });
  return unattended ? local[name]({ incidentId, check }).catch(ordinary) : ordinary();
}

export function takeStep(
  request: StepRequest & { agentKind: string | undefined },
  unattended = false,
): Promise<StepFact> {
  const startToCloseTimeout = request.paceMs + request.allowedMs + STEP_GRACE_MS;
  const ordinary = (): Promise<StepFact> =>
    proxyActivities<Activities>({ ...boundedOptions, startToCloseTimeout })
      .takeStep(request)
      .catch(spentInVain);
  const isShort = request.agentKind === 'rules' && request.paceMs === 0;
  return unattended && isShort ? local.takeStep(request).catch(ordinary) : ordinary();
}

/** A step that has used up its attempts says what they cost, which counts against the budgets like any other. */
function spentInVain(error: unknown): StepFact {
  const last = error instanceof ActivityFailure && error.cause instanceof ApplicationFailure ? error.cause : null;
  const spend = last?.details?.[0] as Spend | undefined;
  if (!spend) throw error;
  return { outcome: 'failed', failure: explain(error), ...spend };
}
