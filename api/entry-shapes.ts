import { RECORD_EXTENSIONS } from '../features/records.ts';
import { entrySchemasWith } from '../protocol/verify/extension.ts';
import { entryPageSchemaOf, entryQuerySchemaOf, entrySchemaOf } from '../service/shapes/entries.ts';
import { turnSchemaOf } from '../service/shapes/turn.ts';

// The shapes that hold entries, with those that features add.

const schemas = entrySchemasWith(RECORD_EXTENSIONS);
const entrySchema = entrySchemaOf(schemas);

export const entryQuerySchema = entryQuerySchemaOf(schemas);
export const entryPageSchema = entryPageSchemaOf(entrySchema);
export const turnSchema = turnSchemaOf(entrySchema);
