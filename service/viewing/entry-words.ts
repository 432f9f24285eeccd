import type { MessageKind } from '../../protocol/message.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { clockTime } from './clock-time.ts';

// The record holds kinds and ids, where the console's timeline (web/incident/timeline) shows verbs and names. A person
// filters by what they see, so the words that it adds are here too. test/e2e/operator.test.ts holds the two together.

const VERBS: Record<MessageKind, string> = {
  PROPOSE: 'proposes',
  COUNTERPROPOSE: 'counters with',
  CHALLENGE: 'challenges',
  REQUEST_EVIDENCE: 'asks',
  SHARE_EVIDENCE: 'shares',
  ACCEPT: 'accepts',
  WITHDRAW: 'withdraws from',
  ESCALATE: 'asks for a person',
};

/** By entry type, those of features included, where the words do not depend on the data. */
const FIXED: Record<string, string> = {
  'incident.paused': 'paused the incident',
  'incident.stepped': 'advanced it one step',
  'incident.resumed': 'resumed the incident',
  'incident.closing': 'asked to close the incident',
  'incident.closed': 'the incident closed',
  'evidence.noted': 'from the, was',
  'evidence.rejected': 'from the, was',
  'evidence.queued': 'from the, was',
  'message.dropped': 'had a message dropped',
  'turn.failed': 'failed its turn',
  'plan.rejected': 'the gate rejected',
  'escalation.raised': 'a person is needed see the choice as it stood',
  'escalation.withdrawn': 'the question to a person was withdrawn',
  'advisory.drafted': 'the advisory',
  'advisory.edited': 'the advisory',
  'advisory.held': 'the advisory is held',
  'advisory.overruled': 'overruled the hold on the advisory',
  'advisory.approved': 'the advisory',
  'advisory.rejected': 'the advisory',
};

/** What the timeline says of an entry, beyond the text that the entry holds. */
export function wordsShownFor(entry: Entry): string {
  const { round, stateVersion } = entry;
  switch (entry.type) {
    case 'message':
      return `${VERBS[entry.data.envelope.kind]} ${entry.data.disclosed.length > 0 ? 'discloses' : ''}`;
    case 'incident.opened':
      return `opened the incident with ${entry.data.agents.length} agents and seed ${entry.data.seed}`;
    case 'time.advanced':
      return `simulated time moved on to ${clockTime(entry.data.toSeconds)}`;
    case 'clock.set':
      return entry.data.speed > 0 ? `set the clock to ${entry.data.speed}× real time` : 'stopped the clock';
    case 'clock.advanced':
      return `moved the clock on by ${entry.data.seconds} s ${Math.round(entry.data.seconds / 60)} min`;
    case 'state.bumped':
      return `evidence from the, the state version is now ${stateVersion}`;
    case 'round.started':
      return `round ${round} at state version ${stateVersion} ${entry.data.protected ? 'protected from new evidence' : ''}`;
    case 'round.skipped':
      return `nothing to decide at state version ${stateVersion}`;
    case 'round.ended':
      return `round ${round} ${entry.data.interrupted ? 'interrupted' : ''} after ${entry.data.exchanges} exchanges`;
    case 'exchange.ended':
      return `end of exchange ${entry.data.exchange}`;
    case 'acceptances.voided':
      return `${entry.data.acceptances.length} acceptances voided by, of, and`;
    case 'plan.committed':
      return entry.data.basis === 'agreement'
        ? 'with the consent of, and'
        : `by ${entry.data.basis === 'human' ? 'a person’s decision' : 'the standing instruction'}`;
    case 'escalation.decided':
      return `${entry.data.standing ? 'the standing instruction of' : ''} chose`;
    default: {
      const { scores = [], unread } = entry.data as { scores?: { verdict: string }[]; unread?: boolean };
      const verdict = scores.some((score) => score.verdict === 'fail') ? 'and it failed' : '';
      return `${FIXED[entry.type] ?? ''} ${verdict} ${unread ? 'and no judge checked it' : ''}`;
    }
  }
}
