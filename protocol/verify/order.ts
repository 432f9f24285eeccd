import type { Entry, EntryType } from '../record/entry.ts';
import type { Head } from '../record/head.ts';
import { RENEGOTIATE } from '../standing-options.ts';
import { agreedPlans } from '../tally.ts';
import type { Before } from './before.ts';
import { BadEntry, demand } from './failure.ts';

export const EXCHANGE: EntryType[] = ['message', 'message.dropped', 'turn.failed', 'exchange.ended'];
const INSIDE_A_ROUND: EntryType[] = [
  ...EXCHANGE,
  'evidence.queued',
  'acceptances.voided',
  'plan.rejected',
  'round.ended',
];
const BETWEEN_ROUNDS: EntryType[] = ['round.started', 'round.skipped', 'time.advanced', 'incident.closed'];

/** Whether the protocol could have written this entry at this place. It needs no simulator. */
export function checkOrder(entry: Entry, before: Before): void {
  const { head, terms, timeSeconds, escalations } = before.ledger;
  checkPlace(entry, head);
  const due = dueNext(before);
  demand(!due || due.includes(entry.type), `${due?.at(-1)} is missing before it`);
  if (EXCHANGE.includes(entry.type)) checkExchange(entry, before);
  switch (entry.type) {
    case 'incident.opened':
      throw new BadEntry('the incident is opened a second time');
    case 'state.bumped':
    case 'evidence.queued': {
      const changesSimulator = entry.type === 'state.bumped' && entry.data.domainVersion !== undefined;
      demand(!changesSimulator || head.openRound === null, 'the simulator changes in the middle of a round');
      demand(!changesSimulator || entry.data.source === 'system', 'only the system can report a change of simulator');
      const isProtected = head.openRound !== null && terms?.protected === true;
      demand(
        isProtected === (entry.type === 'evidence.queued'),
        'evidence is queued in a protected round, and only there',
      );
      break;
    }
    case 'time.advanced':
      demand(entry.data.toSeconds > timeSeconds, 'time does not move forward');
      break;
    case 'round.started':
      demand(
        escalations.every(({ subject }) => subject !== null),
        'an escalation is still waiting for a person',
      );
      break;
    case 'round.ended': {
      const outcomes: Partial<Record<EntryType, string>> = {
        'plan.committed': 'committed',
        'acceptances.voided': 'voided',
      };
      const outcome = outcomes[before.previous.type] ?? 'escalated';
      demand(entry.data.outcome === outcome, 'its outcome does not match what the round did');
      demand(!entry.data.interrupted || outcome === 'voided', 'only a voided round can have been interrupted');
      demand(entry.data.exchanges === before.ledger.discussion.exchanges, 'it miscounts the exchanges');
      break;
    }
    case 'escalation.raised':
      demand(entry.data.subject !== null || head.openRound === null, `round ${head.openRound} has not ended`);
      break;
  }
}

export function checkPlace(entry: Entry, head: Head): void {
  demand(!head.closed || entry.type === 'evidence.rejected', 'it comes after the incident closed');
  const stateVersion = head.stateVersion + (entry.type === 'state.bumped' ? 1 : 0);
  demand(entry.stateVersion === stateVersion, `it is at state version ${entry.stateVersion}, not ${stateVersion}`);
  if (head.openRound === null) demand(!INSIDE_A_ROUND.includes(entry.type), 'no round is open');
  else demand(!BETWEEN_ROUNDS.includes(entry.type), `round ${head.openRound} has not ended`);
  const round = entry.type === 'round.started' ? head.lastRound + 1 : head.openRound;
  demand(entry.round === round, `it is in round ${entry.round}, not ${round}`);
}

/** The types that may come next, when the previous entry is not the last of its batch. */
function dueNext({ previous, earlier }: Before): EntryType[] | null {
  if (speakerOf(previous) !== null) return EXCHANGE;
  switch (previous.type) {
    case 'state.bumped':
    case 'incident.closing':
      return previous.round === null ? null : ['acceptances.voided'];
    case 'acceptances.voided':
    case 'plan.committed':
    case 'plan.rejected':
      return previous.round === null ? null : ['round.ended'];
    case 'escalation.decided': {
      const decided = earlier.escalations.find(({ escalationId }) => escalationId === previous.data.escalationId);
      if (decided?.subject !== null) return ['evidence.noted', 'evidence.rejected', 'state.bumped'];
      return previous.data.choice === RENEGOTIATE.id ? null : ['plan.committed'];
    }
    default:
      return null;
  }
}

function checkExchange(entry: Entry, { opening, ledger: { discussion, terms }, previous }: Before): void {
  demand(
    !('exchange' in entry.data) || entry.data.exchange === discussion.exchanges + 1,
    'an exchange is missing or repeated',
  );
  const [speaker, last] = [speakerOf(entry), speakerOf(previous)];
  if (last === null) {
    demand(terms && discussion.exchanges < terms.maxExchanges, 'the round has used up its exchanges');
    demand(agreedPlans(discussion.tally, terms).length === 0, 'the round goes on after its agents had agreed');
  } else if (speaker !== null) {
    const seatOf = (agent: string): number => opening.agents.findIndex(({ id }) => id === agent);
    demand(seatOf(last) <= seatOf(speaker), 'the turns of its exchange are not in roster order');
  }
}

function speakerOf(entry: Entry): string | null {
  if (entry.type === 'message') return entry.data.envelope.from;
  return entry.type === 'message.dropped' || entry.type === 'turn.failed' ? entry.data.agent : null;
}
