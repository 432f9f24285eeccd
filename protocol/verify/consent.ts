import { meetsRule } from '../agreement.ts';
import { hashPlan, sameJson } from '../canonical.ts';
import { authenticate } from '../checks/authenticate.ts';
import { isProposal } from '../message.ts';
import type { Entry } from '../record/entry.ts';
import { currentDiscussion, type Ledger } from '../record/ledger.ts';
import { deadlineOf } from '../standing-instruction.ts';
import { acceptorsOf, standingAcceptances } from '../tally.ts';
import { preferredPlans } from '../tie-break.ts';
import type { Before } from './before.ts';
import { demand } from './failure.ts';

/** The checks that need no simulator: signatures and consent. */
export function checkConsent(entry: Entry, before: Before): void {
  const { ledger, opening } = before;
  switch (entry.type) {
    case 'message': {
      const drop = authenticate(opening, ledger, entry.data);
      demand(!drop, `it should have been dropped as ${drop?.reason}: ${drop?.detail}`);
      const { envelope } = entry.data;
      demand(
        !isProposal(envelope) || envelope.planHash === hashPlan(envelope, envelope.plan),
        'its plan hash is wrong',
      );
      break;
    }
    case 'acceptances.voided':
      demand(
        sameJson(entry.data.acceptances, standingAcceptances(ledger.discussion.tally)),
        'it does not list the acceptances that stood',
      );
      break;
    case 'escalation.raised':
      checkOptions(entry, before);
      break;
    case 'plan.committed':
      checkCommit(entry, before);
      break;
    case 'escalation.decided':
      checkDecision(entry, ledger);
      if (entry.data.standing) checkStandingDecision(entry, before);
      break;
  }
}

type BeforeCommit = Pick<Before, 'ledger' | 'earlier'> & {
  opening: { incidentId: string };
  previous: Entry | undefined;
};

export function checkCommit(
  entry: Entry<'plan.committed'>,
  { opening, ledger, previous, earlier }: BeforeCommit,
): void {
  const { plan, planHash, basis, acceptedBy, decisionId } = entry.data;
  const at = { incidentId: opening.incidentId, stateVersion: entry.stateVersion };
  demand(planHash === hashPlan(at, plan), 'its plan hash is not the hash of its plan at this state version');

  if (basis !== 'agreement') {
    demand(
      previous?.type === 'escalation.decided' && previous.data.decisionId === decisionId,
      'no decision by a person comes before it',
    );
    const { escalationId, choice, standing = false } = previous.data;
    demand(standing === (basis === 'standing-instruction'), 'its basis is not that of the decision');
    const escalation = earlier.escalations.find((open) => open.escalationId === escalationId);
    const option = escalation?.options.find(({ id }) => id === choice);
    // An escalation raised while the simulator was failing offers `hold` without spelling it out.
    const bareHold = choice === 'hold' && option?.planHash === undefined;
    demand(escalation?.subject === null && acceptedBy.length === 0, 'it claims more than a person decided');
    demand(bareHold || option?.planHash === planHash, 'its plan is not the one that the person chose');
    return;
  }

  const { terms, discussion } = ledger;
  demand(entry.round !== null && terms?.stateVersion === entry.stateVersion, 'no round agreed at this state version');
  const signed = acceptorsOf(discussion.tally, planHash);
  demand(meetsRule(terms, signed), 'the signed acceptances of this plan do not meet the agreement rule');
  demand(sameJson(acceptedBy.toSorted(), signed.toSorted()), '"acceptedBy" does not match the signed acceptances');
  const winners = terms.protocolVersion
    ? preferredPlans(discussion, terms)
    : discussion.tally
        .filter((row) => meetsRule(terms, row.acceptedBy))
        .slice(0, 1)
        .map((row) => row.planHash);
  demand(winners.includes(planHash), 'the tie-break picks another plan');
}

/** What a person is told of the agents' views must be what the agents signed. */
function checkOptions({ data, stateVersion }: Entry<'escalation.raised'>, { opening, ledger }: Before): void {
  const { tally, messages } = currentDiscussion(ledger);
  demand(!ledger.head.openEscalations.includes(data.escalationId), `${data.escalationId} is already open`);
  demand(new Set(data.options.map(({ id }) => id)).size === data.options.length, 'two options have the same id');
  for (const { id, plan, planHash, acceptedBy = [], objections = [], missed = [] } of data.options) {
    const hash = plan === undefined ? undefined : hashPlan({ incidentId: opening.incidentId, stateVersion }, plan);
    demand(planHash === hash, `the plan hash of option ${id} is not the hash of its plan`);
    demand(sameJson(acceptedBy, acceptorsOf(tally, planHash)), `option ${id} misstates who accepted it`);
    const challenges = messages.filter((message) => message.kind === 'CHALLENGE' && message.planHash === planHash);
    const founded = objections.every(
      ({ agent, grounds }) =>
        missed.some(({ code }) => code === grounds) ||
        challenges.some((challenge) => challenge.from === agent && challenge.grounds === grounds),
    );
    demand(founded, `option ${id} has an objection that nobody made`);
  }
}

export function checkDecision({ data, stateVersion }: Entry<'escalation.decided'>, ledger: Ledger): void {
  const escalation = ledger.escalations.find((open) => open.escalationId === data.escalationId);
  demand(escalation, `${data.escalationId} is not open`);
  demand(escalation.subject !== null || escalation.stateVersion === stateVersion, 'the escalation is stale');
  demand(
    escalation.options.some(({ id }) => id === data.choice),
    `"${data.choice}" was not an option`,
  );
}

function checkStandingDecision({ data, at }: Entry<'escalation.decided'>, { opening, ledger }: Before): void {
  const escalation = ledger.escalations.find((open) => open.escalationId === data.escalationId);
  const deadline = escalation && deadlineOf(opening, escalation);
  demand(deadline, 'no standing instruction covers this escalation');
  demand(data.by === deadline.by, `the standing instruction is not that of ${data.by}`);
  demand(data.choice === deadline.choice, `the standing instruction takes ${deadline.choice}`);
  demand(Date.parse(at) >= Date.parse(deadline.at), 'a person still had time to answer');
}
