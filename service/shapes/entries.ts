import { z } from 'zod';
import { MESSAGE_KINDS } from '../../protocol/message.ts';
import { type Entry, entryDataSchemas, entryFrameSchema } from '../../protocol/record/entry.ts';
import { ordinalSchema, pageSize } from './paging.ts';

const variants = Object.entries(entryDataSchemas).map(([type, data]) =>
  entryFrameSchema.extend({ type: z.literal(type), data }),
);

export const entrySchema = z.union(variants).meta({ id: 'Entry' }) as z.ZodType as z.ZodType<Entry>;

const typeNameSchema = z.enum([...entryFrameSchema.shape.type.options, ...MESSAGE_KINDS]);

export const entryQuerySchema = z.object({
  after: ordinalSchema.optional().describe('Only entries with a greater seq.'),
  before: ordinalSchema.optional().describe('Only entries with a smaller seq.'),
  order: z.enum(['asc', 'desc']).default('asc'),
  limit: pageSize(100, 500),
  agent: z.string().max(200).optional().describe('Its messages, dropped messages and failed turns.'),
  type: z
    .string()
    .transform((names) => names.split(','))
    .pipe(z.array(typeNameSchema))
    .optional()
    .describe('Entry types and message kinds, with commas between, such as state.bumped,CHALLENGE.'),
  text: z.string().trim().max(200).optional().describe('Words that the entry holds, in any letter case.'),
  round: ordinalSchema.optional(),
});

export const entryPageSchema = z.object({
  entries: z.array(entrySchema),
  next: z.int().nullable().describe('Pass it as `after` (asc) or `before` (desc) to go on. Null at the end.'),
  lastSeq: z.int().describe('The end of the record.'),
});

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
    error: z.object({ seq: z.int(), line: z.int(), problem: z.string() }).nullable(),
  })
  .meta({ id: 'Verification' });

export type EntryQuery = z.infer<typeof entryQuerySchema>;
export type EntryPage = z.infer<typeof entryPageSchema>;
export type Verification = z.infer<typeof verificationSchema>;
