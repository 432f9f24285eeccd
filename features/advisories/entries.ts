import { z } from 'zod';
import { type Notice, topicSchema } from '../../domains/kit/notice.ts';
import { hashSchema } from '../../protocol/message.ts';
import type { DataBy } from '../../protocol/record/entry.ts';
import { scoreSchema } from '../evaluation/score.ts';
import { ADVISORY_LIMITS } from './limits.ts';

export const advisoryTextSchema = z
  .string()
  .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
  .min(1)
  .max(ADVISORY_LIMITS.textLength)
  // XML cannot hold most of these, and the rest would let a text look other than it reads.
  .regex(/^(?:[\n\t]|[^\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069])*$/u, 'use no control characters')
  .meta({ pattern: '^[^\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]*$' });

const about = { advisoryId: z.string(), audience: z.string(), topic: topicSchema };
const judged = {
  text: z.string(),
  textHash: hashSchema,
  policy: z.string(),
  judge: z.string(),
  scores: z.array(scoreSchema),
  /** No judge read the words, so what passed did so without them. */
  unread: z.literal(true).optional(),
};
const byPerson = { advisoryId: z.string(), requestId: z.string(), by: z.string().min(1) };

export const advisoryDataSchemas = {
  'advisory.drafted': z.object({ ...about, agent: z.string(), kind: z.string(), ...judged }),
  'advisory.held': z.object({ ...about, reason: z.string() }),
  'advisory.edited': z.object({
    ...byPerson,
    replaces: hashSchema.nullable(),
    /** The entry whose notice it was judged against, if not that of the first draft. */
    noticeSeq: z.int().optional(),
    ...judged,
  }),
  'advisory.overruled': z.object({ ...byPerson, textHash: hashSchema, reason: z.string().min(1) }),
  'advisory.approved': z.object({
    ...byPerson,
    textHash: hashSchema,
    /** The criteria on which the judge gave no verdict, and for which the person answers instead. */
    unscored: z.array(z.string()),
  }),
  'advisory.rejected': z.object({ ...byPerson, textHash: hashSchema.nullable(), reason: z.string() }),
};

declare module '../../protocol/record/entry.ts' {
  interface EntryData extends DataBy<typeof advisoryDataSchemas> {}
}

export function advisoryIdOf(stateVersion: number, audience: string): string {
  return `${audience}-v${stateVersion}`;
}

export function wordingOf({ headline, facts, instructions }: Notice): string {
  return [headline, facts.join(' '), instructions.join(' ')].filter((part) => part !== '').join('\n\n');
}
