import { canonical } from '../canonical.ts';
import type { Drop, SignedMessage } from '../message.ts';
import type { DataOf } from '../record/entry.ts';
import type { Ledger } from '../record/ledger.ts';
import { isSignedBy } from '../signature.ts';

/** Whether a message is its sender's own, new, and meant for this very exchange. It needs no simulator. */
export function authenticate(
  opening: DataOf<'incident.opened'>,
  { head, discussion, terms }: Ledger,
  { envelope, signature }: SignedMessage,
): Drop | null {
  const { id, from, incidentId, round, exchange, stateVersion, kind } = envelope;
  const seat = opening.agents.find((agent) => agent.id === from);
  if (!seat || !isSignedBy(seat.publicKey, canonical(envelope), signature)) {
    return { reason: 'forged', detail: `the signature is not that of "${from}"` };
  }
  if (envelope.person !== seat.person) return { reason: 'forged', detail: `it misstates who holds the seat "${from}"` };
  if (incidentId !== opening.incidentId) return { reason: 'stale', detail: 'it was signed for another incident' };
  if (stateVersion !== head.stateVersion || round !== head.openRound) {
    return { reason: 'stale', detail: `it was signed for round ${round} at state version ${stateVersion}` };
  }
  if (discussion.messages.some((earlier) => earlier.from === from && earlier.id === id)) {
    return { reason: 'repeated', detail: `message ${id} is already in the record` };
  }
  if (exchange !== discussion.exchanges + 1) {
    return {
      reason: 'late',
      detail: `it was signed for exchange ${exchange}, and this is ${discussion.exchanges + 1}`,
    };
  }
  if (envelope.heard !== discussion.heard) {
    return { reason: 'stale', detail: 'it was signed under another rule, or after other exchanges than these' };
  }
  const votes = terms?.voters.some((voter) => voter.id === from);
  const mayAdvise = kind !== 'ACCEPT' && terms?.advisers.includes(from);
  return votes || mayAdvise ? null : { reason: 'no-vote', detail: `"${from}" has no vote in this round` };
}
