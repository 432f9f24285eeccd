import { z } from 'zod';
import { forkedFromSchema } from '../../protocol/fork/shape.ts';
import { MESSAGE_KINDS } from '../../protocol/message.ts';
import { type Entry, type EntrySchemas, entryFrameSchema } from '../../protocol/record/entry.ts';
import { ordinalSchema, pageSize } from './paging.ts';

export function entrySchemaOf(schemas: EntrySchemas): z.ZodType<Entry> {
  const variants = Object.entries(schemas).map(([type, data]) =>
    entryFrameSchema.extend({ type: z.literal(type), data }),
  );
  return z.union(variants).meta({ id: 'Entry' }) as z.ZodType as z.ZodType<Entry>;
}

const entryFilterSchema = z.object({
  after: ordinalSchema.optional().describe('Only entries with a greater seq.'),
  before: ordinalSchema.optional().describe('Only entries with a smaller seq.'),
  order: z.enum(['asc', 'desc']).default('asc'),
  limit: pageSize(100, 500),
  agent: z.string().max(200).optional().describe('Its messages, dropped messages and failed turns.'),
  text: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe('Words that the entry holds, or that the timeline shows for it, in any letter case.'),
  round: ordinalSchema.optional(),
});

export function entryQuerySchemaOf(schemas: EntrySchemas): z.ZodObject & z.ZodType<EntryQuery> {
  return entryFilterSchema.extend({
    type: z
      .string()
      .transform((names) => names.split(','))
      .pipe(z.array(z.enum([...Object.keys(schemas), ...MESSAGE_KINDS])))
      .optional()
      .describe('Entry types and message kinds, with commas between, such as state.bumped,CHALLENGE.'),
  });
}

export function entryPageSchemaOf(entrySchema: z.ZodType<Entry>): z.ZodType<EntryPage> {
  return z.object({
    entries: z.array(entrySchema),
    next: z.int().nullable().describe('Pass it as `after` (asc) or `before` (desc) to go on. Null at the end.'),
    lastSeq: z.int().describe('The end of the record.'),
  });
}

export const verificationSchema = z
  .object({
    valid: z.boolean(),
    complete: z.boolean(),
    keysPinned: z.boolean(),
    forecasts: z.enum(['reproduced', 'partial', 'unchecked']),
    unchecked: z
      .array(z.object({ fromSeq: z.int(), toSeq: z.int(), domainVersion: z.string() }))
      .describe('The entries that a version of the simulator wrote which is not here.'),
    entries: z.int(),
    forkedFrom: forkedFromSchema.optional(),
    error: z.object({ seq: z.int(), line: z.int(), problem: z.string() }).nullable(),
  })
  .meta({ id: 'Verification' });

export type EntryQuery = z.infer<typeof entryFilterSchema> & { type?: string[] | undefined };
export type EntryPage = { entries: Entry[]; next: number | null; lastSeq: number };
export type Verification = z.infer<typeof verificationSchema>;
