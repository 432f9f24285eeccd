import { meetsRule } from '../agreement.ts';
import { hashPlan, sameJson } from '../canonical.ts';
import { authenticate } from '../checks/authenticate.ts';
import { isProposal } from '../message.ts';
import type { DataOf, Entry } from '../record/entry.ts';
import type { Ledger } from '../record/ledger.ts';
import { acceptorsOf, agreedPlan, standingAcceptances } from '../tally.ts';
import { BadEntry, demand } from './failure.ts';

/** The record up to the entry under inspection. */
export interface Before {
  opening: DataOf<'incident.opened'>;
  ledger: Ledger;
  previous: Entry;
  /** The ledger before `previous`, in which the escalation that it decided is still open. */
  earlier: Ledger;
}

/** The checks that need no simulator: order, signatures, state versions and consent. */
export function checkConsent(entry: Entry, before: Before): void {
  checkPlace(entry, before);
  const { ledger, opening } = before;
  switch (entry.type) {
    case 'incident.opened':
      throw new BadEntry('the incident is opened a second time');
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
    case 'exchange.ended':
      demand(entry.data.exchange === ledger.talk.exchanges + 1, 'an exchange is missing or repeated');
      break;
    case 'acceptances.voided':
      demand(
        sameJson(entry.data.acceptances, standingAcceptances(ledger.talk.tally)),
        'it does not list the acceptances that stood',
      );
      break;
    case 'round.ended':
      demand(entry.round !== null, 'no round is open');
      demand(
        (entry.data.outcome === 'committed') === (ledger.commit?.round === entry.round),
        'its outcome does not match what the round did',
      );
      break;
    case 'plan.committed':
      checkCommit(entry, before);
      break;
    case 'escalation.decided':
      checkDecision(entry, ledger);
      break;
  }
}

function checkPlace(entry: Entry, { ledger: { head } }: Before): void {
  demand(!head.closed || entry.type === 'evidence.rejected', 'it comes after the incident closed');
  const stateVersion = head.stateVersion + (entry.type === 'state.bumped' ? 1 : 0);
  demand(entry.stateVersion === stateVersion, `it is at state version ${entry.stateVersion}, not ${stateVersion}`);
  const starts = entry.type === 'round.started';
  demand(!starts || head.openRound === null, `round ${head.openRound} has not ended`);
  const round = starts ? head.lastRound + 1 : head.openRound;
  demand(entry.round === round, `it is in round ${entry.round}, not ${round}`);
}

function checkCommit(entry: Entry<'plan.committed'>, { opening, ledger, previous, earlier }: Before): void {
  const { plan, planHash, basis, acceptedBy, decisionId } = entry.data;
  const at = { incidentId: opening.incidentId, stateVersion: entry.stateVersion };
  demand(planHash === hashPlan(at, plan), 'its plan hash is not the hash of its plan at this state version');

  if (basis === 'human') {
    demand(
      previous.type === 'escalation.decided' && previous.data.decisionId === decisionId,
      'no decision by a person comes before it',
    );
    const { escalationId, choice } = previous.data;
    const escalation = earlier.escalations.find((open) => open.escalationId === escalationId);
    const option = escalation?.options.find(({ id }) => id === choice);
    // An escalation raised while the simulator was failing offers `hold` without spelling it out.
    const bareHold = choice === 'hold' && option?.planHash === undefined;
    demand(bareHold || option?.planHash === planHash, 'its plan is not the one that the person chose');
    return;
  }

  const { terms, talk } = ledger;
  demand(entry.round !== null && terms?.stateVersion === entry.stateVersion, 'no round agreed at this state version');
  demand(ledger.commit?.round !== entry.round, 'this round has already committed a plan');
  const signed = acceptorsOf(talk.tally, planHash);
  demand(meetsRule(terms, signed), 'the signed acceptances of this plan do not meet the agreement rule');
  demand(sameJson(acceptedBy.toSorted(), signed.toSorted()), '"acceptedBy" does not match the signed acceptances');
  demand(agreedPlan(talk.tally, terms)?.planHash === planHash, 'the tie-break picks another plan');
}

function checkDecision({ data, stateVersion }: Entry<'escalation.decided'>, ledger: Ledger): void {
  const escalation = ledger.escalations.find((open) => open.escalationId === data.escalationId);
  demand(escalation, `${data.escalationId} is not open`);
  demand(escalation.subject !== null || escalation.stateVersion === stateVersion, 'the escalation is stale');
  demand(
    escalation.options.some(({ id }) => id === data.choice),
    `"${data.choice}" was not an option`,
  );
}
