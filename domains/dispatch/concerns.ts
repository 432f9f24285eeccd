import type { Offer } from '../../protocol/domain.ts';
import { amountOf } from '../kit/measures.ts';
import { SEVERITIES } from './kinds.ts';
import { type Call, type DispatchWorld, isTrusted } from './state.ts';

/** The open calls, gravest and then oldest first, and the units that the fleet has lost. */
export const concerns: Offer<'concerns', { world: DispatchWorld }> = ({ calls, units, seconds }) => {
  const gravity = ({ severity }: Call): number => SEVERITIES.indexOf(severity);
  const open = calls
    .filter(({ closed }) => !closed)
    .sort((a, b) => gravity(a) - gravity(b) || a.receivedSeconds - b.receivedSeconds)
    .map(({ id, label, severity, receivedSeconds, evidenceId }) => {
      const sent = units.filter(({ job }) => job?.call === id).map((unit) => unit.id);
      const age = amountOf(Math.floor((seconds - receivedSeconds) / 60), 'minutes');
      const answer = sent.length > 0 ? `Sent: ${sent.join(', ')}` : 'No unit is on it';
      return { text: `Call ${id}, ${severity}: ${label}. Open for ${age}. ${answer}`, evidenceIds: [evidenceId] };
    });
  const removed = units.filter((unit) => !isTrusted(unit)).map(({ id }) => id);
  return [...open, ...(removed.length > 0 ? [{ text: `No longer trusted with calls: ${removed.join(', ')}` }] : [])];
};
