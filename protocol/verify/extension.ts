import { type Entry, type EntrySchemas, entryDataSchemas } from '../record/entry.ts';
import type { Situation } from '../record/situation.ts';
import type { Before } from './before.ts';

/** Throws `BadEntry`. `situation` is null where the record's simulator is not at hand. */
export type EntryCheck = (entry: Entry, before: Before, situation: Situation | null) => void;

/** The entries that a feature adds to records. */
export interface RecordExtension {
  schemas: EntrySchemas;
  /** For one record. The check is given every entry after the opening, in order. */
  startCheck(): EntryCheck;
}

export function entrySchemasWith(extensions: readonly RecordExtension[]): EntrySchemas {
  return Object.assign({}, entryDataSchemas, ...extensions.map(({ schemas }) => schemas));
}
