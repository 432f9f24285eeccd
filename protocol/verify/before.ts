import type { Report } from '../checks/evidence.ts';
import type { DataOf, Entry } from '../record/entry.ts';
import type { Ledger } from '../record/ledger.ts';

/** The record up to the entry under inspection. */
export interface Before {
  opening: DataOf<'incident.opened'>;
  ledger: Ledger;
  previous: Entry;
  /** The ledger before `previous`, in which the escalation that it decided is still open. */
  earlier: Ledger;
  /** The evidence that the open round holds back. */
  queued: Report[];
  /** A person has asked for the incident to close. */
  closing: boolean;
}

/** `ledger` is the one after `entry`. */
export function beforeNext(before: Before, entry: Entry, ledger: Ledger): Before {
  const held = entry.type === 'round.ended' ? [] : before.queued;
  return {
    opening: before.opening,
    ledger,
    previous: entry,
    earlier: before.ledger,
    queued: entry.type === 'evidence.queued' ? [...held, entry.data] : held,
    closing: before.closing || entry.type === 'incident.closing',
  };
}
