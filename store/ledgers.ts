import { OutOfStep } from '../protocol/record/append-errors.ts';
import type { DataOf } from '../protocol/record/entry.ts';
import { ENTRIES_PER_SNAPSHOT, Fold, type Place } from '../protocol/record/fold.ts';
import { type Ledger, ledgerAfter, openLedger } from '../protocol/record/ledger.ts';
import type { Records } from './records.ts';
import type { Snapshots } from './snapshots.ts';

export type OpenedLedger = Ledger & { opening: DataOf<'incident.opened'> };

/** Incidents as their records have them, as far as that can be told without a simulator. */
export class Ledgers {
  readonly #records: Records;
  readonly #fold: Fold<OpenedLedger>;

  constructor(records: Records, snapshots: Snapshots) {
    this.#records = records;
    this.#fold = new Fold({
      read: (incidentId, afterSeq, toSeq) => records.read(incidentId, { afterSeq, toSeq, limit: ENTRIES_PER_SNAPSHOT }),
      restore: async (incidentId, toSeq, known) => {
        const opening = known?.opening ?? (await this.#opening(incidentId));
        const snapshot = await snapshots.find(incidentId, toSeq);
        if (!snapshot) return { seq: 1, state: { ...openLedger(opening), opening } };
        const { world: _world, noted: _noted, ...ledger } = JSON.parse(snapshot.body);
        return { seq: snapshot.seq, state: { ...ledger, opening } };
      },
      after: ledgerAfter,
    });
  }

  /** As it stood at that entry, or at the end of the record. */
  async at(incidentId: string, place?: Place): Promise<OpenedLedger> {
    return this.#fold.at(incidentId, place ?? (await this.#records.requireTip(incidentId)));
  }

  async #opening(incidentId: string): Promise<OpenedLedger['opening']> {
    const [first] = await this.#records.read(incidentId, { toSeq: 1 });
    if (first?.type !== 'incident.opened') throw new OutOfStep(`The store has no incident "${incidentId}".`);
    return first.data;
  }
}
