import { hashPlan } from '../canonical.ts';
import type { Escalation, Option, RoundFailure } from '../escalation.ts';
import { describeMiss, dominates, type Forecast, missesFloor } from '../forecast.ts';
import type { ForkStart } from '../fork/shape.ts';
import { leastBadFirst } from '../least-bad.ts';
import { LIMITS } from '../limits.ts';
import { byLot } from '../lot.ts';
import { isProposal } from '../message.ts';
import type { Discussion } from '../record/discussion.ts';
import { currentDiscussion } from '../record/ledger.ts';
import { disclosedIn, type Situation } from '../record/situation.ts';
import { HOLD, RENEGOTIATE } from '../standing-options.ts';
import { acceptorsOf } from '../tally.ts';
import { sharedView } from '../view.ts';

type Candidate = Omit<Option, 'id' | 'forecast'> & { plan: unknown; forecast: Forecast };

/** Lays out what a person can choose from, on the shared view alone. */
export function frameTradeOff(situation: Situation, failure: RoundFailure): Omit<Escalation, 'escalationId'> {
  const { domain } = situation.setting;
  const view = sharedView(situation);
  const discussion = currentDiscussion(situation);
  const weigh = (plan: unknown): Candidate => candidateOf(situation, view, discussion, domain.normalise(view, plan));

  const hold = weigh(domain.hold(view));
  const inherited = inheritedEscalation(situation);
  if (inherited) {
    const plans = inherited.options.filter(({ id }) => id !== HOLD.id).map(({ id, plan }) => ({ id, ...weigh(plan) }));
    const { proof } = proofOn(situation);
    const options = [...plans, { ...hold, ...HOLD }, RENEGOTIATE];
    return { subject: null, cause: inherited.cause, reason: inherited.reason, proved: proof !== null, proof, options };
  }
  const plans = [
    ...discussion.messages.filter(isProposal).map(({ plan }) => plan),
    ...(domain.nearestMisses?.(view) ?? []),
  ];
  const distinct = new Map(plans.map(weigh).map((candidate) => [candidate.planHash, candidate]));
  const feasible = [...distinct.values()].filter(
    ({ planHash, forecast }) => planHash !== hold.planHash && forecast.violations.length === 0,
  );
  // A voter that has shown neither a target nor an observation may prefer any plan, whatever the figures say.
  const known = [
    ...disclosedIn(situation, situation.world).map(({ owner }) => owner),
    ...hold.forecast.targets.map(({ agent }) => agent),
  ];
  const allKnown = situation.terms?.voters.every(({ id }) => known.includes(id)) ?? true;
  const undominated = feasible.filter(
    ({ forecast }) => !allKnown || !feasible.some((other) => dominates(other.forecast, forecast)),
  );
  // Of plans that look alike, a later one has conceded more.
  const since = ({ planHash }: Candidate): number =>
    discussion.messages.find((said) => said.planHash === planHash)?.exchange ?? 0;
  const candidates = leastBadFirst(byLot(undominated).sort((a, b) => since(b) - since(a))).slice(
    0,
    LIMITS.escalationCandidates,
  );

  const { proof, doubt = 'A plan that all needed agents accept may exist, but none was found.' } = proofOn(situation);
  const deadlocked = ['no-agreement', 'agents-escalated', 'plan-rejected'].includes(failure.cause);
  const unproved = deadlocked ? ` ${doubt}` : '';
  return {
    subject: null,
    cause: failure.cause,
    reason: `${failure.detail}${proof ? ` No plan exists: ${proof.statement}` : unproved}`,
    ...(failure.fatal && { fatal: true }),
    proved: proof !== null,
    proof,
    options: [
      ...candidates.map((candidate, index) => ({ id: `plan-${index + 1}`, ...candidate })),
      { ...hold, ...HOLD },
      RENEGOTIATE,
    ],
  };
}

/** The escalation that was open where a fork began, until anything happens in the fork. */
export function inheritedEscalation({ setting, head }: Situation): ForkStart['escalation'] {
  return head.lastRound === 0 && head.stateVersion === 1 ? setting.opening.fork?.start.escalation : undefined;
}

/** The proof that no plan exists, or why what the domain has shown falls short of one. */
export function proofOn(situation: Situation): { proof: Escalation['proof']; doubt?: string } {
  const { domain } = situation.setting;
  const shown = domain.proveNoPlan?.(sharedView(situation));
  if (!shown) return { proof: null };
  const { onThisView, ...proof } = shown;
  const isAllKnown = disclosedIn(situation, situation.world).length === domain.observations(situation.world).length;
  if (!onThisView || isAllKnown) return { proof };
  return { proof: null, doubt: `On what has been disclosed, ${proof.statement} What has not may change that.` };
}

function candidateOf({ setting, head }: Situation, view: unknown, discussion: Discussion, plan: unknown): Candidate {
  const planHash = hashPlan({ incidentId: setting.opening.incidentId, stateVersion: head.stateVersion }, plan);
  const forecast = setting.domain.forecast(view, plan);
  const acceptedBy = acceptorsOf(discussion.tally, planHash);
  const missed = forecast.targets.filter(missesFloor);
  const challenges = discussion.messages
    .filter((message) => message.kind === 'CHALLENGE' && message.planHash === planHash)
    .map(({ from, grounds = '', text }) => ({ agent: from, grounds, text }));
  // An agent objects to a plan below its floor whether or not it was ever asked.
  const floors = missed.flatMap((target) =>
    target.agent === null || challenges.some(({ agent, grounds }) => agent === target.agent && grounds === target.id)
      ? []
      : [{ agent: target.agent, grounds: target.id, text: describeMiss(target) }],
  );
  return {
    label: setting.domain.describePlan(view, plan),
    plan,
    planHash,
    forecast,
    acceptedBy,
    objections: [...challenges, ...floors].filter(({ agent }) => !acceptedBy.includes(agent)),
    missed: missed.map((target) => ({ code: target.id, message: describeMiss(target) })),
  };
}
