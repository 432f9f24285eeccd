import { hashPlan } from '../canonical.ts';
import { type Forecast, gateFaults, type Violation } from '../forecast.ts';
import { LIMITS } from '../limits.ts';
import { byLot } from '../lot.ts';
import type { DataOf } from '../record/entry.ts';
import { latestWorld, type Situation } from '../record/situation.ts';
import { preferredPlans } from '../tie-break.ts';
import { proposedPlan, sharedView } from '../view.ts';
import { assessAll, type Report } from './evidence.ts';
import type { GateVerdict, Keep } from './findings.ts';

interface Gated {
  /** Empty when the plan may take effect. */
  violations: Violation[];
  commit: { plan: unknown; planHash: string; forecast: Forecast; summary: string };
}

/** The one check that every plan passes before it takes effect. A person may go below a hard target; agents may not. */
export function gate(situation: Situation, plan: unknown, basis: DataOf<'plan.committed'>['basis']): Gated {
  const { domain, opening } = situation.setting;
  const view = sharedView(situation);
  const forecast = domain.forecast(view, plan);
  const violations = basis === 'agreement' ? gateFaults(forecast) : forecast.violations;
  // A commit that makes the simulator throw would leave a record that cannot be read, so it is tried first.
  if (violations.length === 0) domain.commit(latestWorld(situation), plan);
  const planHash = hashPlan({ incidentId: opening.incidentId, stateVersion: situation.head.stateVersion }, plan);
  return { violations, commit: { plan, planHash, forecast, summary: domain.describePlan(view, plan) } };
}

/** The plan that orders nothing new, in its normal form. */
export function holdOf(situation: Situation): unknown {
  const { domain } = situation.setting;
  const view = sharedView(situation);
  return domain.normalise(view, domain.hold(view));
}

export function describeViolations(violations: Violation[]): string {
  return violations
    .map(({ message }) => message)
    .join('; ')
    .slice(0, LIMITS.reasonLength);
}

/** The plan on which the open round agreed. Where the voters' own preferences leave a tie, a lot decides. */
export function agreedPlan(situation: Situation): string {
  const planHashes = situation.terms ? preferredPlans(situation.discussion, situation.terms) : [];
  if (planHashes.length <= 1) return planHashes[0] ?? '';
  const view = sharedView(situation);
  const entrants = planHashes.map((planHash) => {
    const plan = proposedPlan(situation.discussion.messages, planHash);
    return { planHash, plan, forecast: situation.setting.domain.forecast(view, plan) };
  });
  return byLot(entrants)[0]?.planHash ?? '';
}

/** Gates the plan on which the open round agreed. `queued` is the evidence that a protected round held back. */
export function gateAgreement(situation: Situation, planHash: string, queued: Report[], keep: Keep): GateVerdict {
  const plan = proposedPlan(situation.discussion.messages, planHash);
  if (plan === undefined) throw new Error(`The record has no proposal of plan ${planHash} in this round.`);
  const { violations, commit } = gate(situation, plan, 'agreement');
  if (violations.length > 0) {
    return { result: 'rejected', planHash, content: keep({ violations }), detail: describeViolations(violations) };
  }
  if (queued.length > 0) {
    const ahead = assessAll(situation, queued, () => '').situation;
    const overtaken = gate(ahead, plan, 'agreement').violations;
    if (overtaken.length > 0) return { result: 'overtaken', detail: describeViolations(overtaken) };
  }
  return { result: 'passed', planHash, content: keep(commit) };
}
