import { hashPlan, sameJson } from '../canonical.ts';
import type { Domain } from '../domain.ts';
import { acceptanceFaults, type Forecast, reproduce, type Violation } from '../forecast.ts';
import { type Drop, type DropReason, describeIssues, type Envelope, isProposal } from '../message.ts';
import { acceptorsOf } from '../tally.ts';
import { type AgentView, ownView, proposedPlan, viewCiting } from '../view.ts';

type Grounding = { drop: Drop } | { drop?: undefined; forecast?: Forecast; summary?: string };

const drop = (reason: DropReason, detail: string): Grounding => ({ drop: { reason, detail } });
const listed = (violations: Violation[]): string => violations.map(({ message }) => message).join('; ');

/**
 * Whether what a message says holds up. It reads nothing but the sender's view, so an agent can run it before it
 * speaks, and its reasons give away no secret.
 */
export function ground(domain: Domain, view: AgentView, envelope: Envelope): Grounding {
  const unknown = envelope.cites?.find((id) => !view.observations.some((known) => known.id === id));
  if (unknown !== undefined) return drop('ungrounded', `"${unknown}" is not an observation that the sender has`);
  const kept = view.observations.find((known) => known.private && envelope.cites?.includes(known.id));
  if (kept) return drop('ungrounded', `"${kept.id}" is private, so it may never be cited`);
  if (isProposal(envelope)) return groundProposal(domain, view, envelope);
  if (envelope.plan !== undefined) {
    return drop('malformed', 'only a proposal carries a plan; name any other by its planHash');
  }
  switch (envelope.kind) {
    case 'SHARE_EVIDENCE':
      if (!envelope.cites?.length) return drop('malformed', 'SHARE_EVIDENCE must cite an observation');
      return newlyCited(view, envelope).length > 0 ? {} : drop('repeated', 'all that it cites is already disclosed');
    case 'REQUEST_EVIDENCE':
      if (envelope.to === undefined || view.roster.some(({ id }) => id === envelope.to)) return {};
      return drop('malformed', `"${envelope.to}" is not an agent in this round`);
    case 'ESCALATE':
      return saidBefore(view, envelope) ? drop('repeated', 'the sender has already escalated') : {};
    default:
      return groundResponse(domain, view, envelope);
  }
}

export function newlyCited(view: AgentView, envelope: Envelope): { id: string; text: string }[] {
  return view.observations
    .filter(({ id, disclosed }) => !disclosed && envelope.cites?.includes(id))
    .map(({ id, text }) => ({ id, text }));
}

function groundProposal(domain: Domain, view: AgentView, envelope: Envelope): Grounding {
  const parsed = domain.planSchema.safeParse(envelope.plan);
  if (!parsed.success) return drop('malformed', `the plan does not fit its schema: ${describeIssues(parsed.error)}`);
  const plan = domain.normalise(view.world, parsed.data);
  if (!sameJson(plan, envelope.plan)) return drop('malformed', 'the plan is not in its normal form');
  const shared = viewCiting(domain, view, envelope.cites ?? []);
  const forecast = domain.forecast(shared, plan);
  if (forecast.violations.length > 0) return drop('infeasible', listed(forecast.violations));
  if (envelope.planHash !== hashPlan(view, plan)) return drop('malformed', 'planHash is not the hash of the plan');
  if (saidBefore(view, envelope)) return drop('repeated', 'the sender has already proposed this plan');
  return { forecast, summary: domain.describePlan(shared, plan) };
}

function groundResponse(domain: Domain, view: AgentView, envelope: Envelope): Grounding {
  const plan = proposedPlan(view.messages, envelope.planHash);
  if (plan === undefined) return drop('ungrounded', `${envelope.kind} must name a plan proposed in this round`);
  const accepted = acceptorsOf(view.tally, envelope.planHash).includes(envelope.from);
  if (envelope.kind === 'WITHDRAW') return accepted ? {} : drop('ungrounded', 'there is no acceptance to withdraw');
  if (envelope.kind === 'CHALLENGE') return groundChallenge(domain, view, envelope, plan);

  if (accepted) return drop('repeated', 'the sender has already accepted this plan');
  const forecast = domain.forecast(ownView(domain, view), plan);
  const faults = acceptanceFaults(forecast, envelope.from);
  if (faults.length === 0) return {};
  return drop(forecast.violations.length > 0 ? 'infeasible' : 'below-floor', listed(faults));
}

function groundChallenge(domain: Domain, view: AgentView, envelope: Envelope, plan: unknown): Grounding {
  const { grounds, cites = [] } = envelope;
  if (grounds === undefined) return drop('malformed', 'a challenge must name a violation or a target as its grounds');
  if (saidBefore(view, envelope)) return drop('repeated', 'the sender has already made this challenge');
  const forecast = domain.forecast(viewCiting(domain, view, cites), plan);
  const summary = reproduce(forecast, grounds);
  if (summary !== null) return { forecast, summary };
  return drop(
    'ungrounded',
    `the simulator does not show "${grounds}" on the shared view with what the challenge cites`,
  );
}

function saidBefore(view: AgentView, envelope: Envelope): boolean {
  const gist = (message: Envelope): string =>
    [message.from, isProposal(message) ? 'PROPOSE' : message.kind, message.planHash, message.grounds].join('\n');
  const said = gist(envelope);
  return newlyCited(view, envelope).length === 0 && view.messages.some((earlier) => gist(earlier) === said);
}
