/** Where an incident's one writer stands. Each resume begins a new epoch. */
export interface WriterPosition {
  epoch: string;
  /** The hash of the last entry that the incident wrote in this epoch, or null if it has written none. */
  after: string | null;
}

/** Of a record that has never been resumed. */
export const FIRST_POSITION: WriterPosition = { epoch: 'first', after: null };

/** Who wrote a batch, and what they took the record's state to be. */
export type Writer =
  | ({ role: 'incident' } & WriterPosition)
  | { role: 'round'; epoch: string; round: number }
  /** It checks what its own entries build on, under the record's lock, and may write no others. */
  | { role: 'feature' };
