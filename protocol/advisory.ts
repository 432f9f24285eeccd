import { z } from 'zod';
import { ADVISORY_LIMITS } from './limits.ts';
import { hashSchema } from './message.ts';
import { scoreSchema } from './score.ts';

/** How an advisory is classed, in the words of CAP 1.2. */
export const topicSchema = z.object({
  event: z.string(),
  category: z.enum([
    'Geo',
    'Met',
    'Safety',
    'Security',
    'Rescue',
    'Fire',
    'Health',
    'Env',
    'Transport',
    'Infra',
    'Other',
  ]),
  urgency: z.enum(['Immediate', 'Expected', 'Future', 'Past', 'Unknown']),
  severity: z.enum(['Extreme', 'Severe', 'Moderate', 'Minor', 'Unknown']),
  certainty: z.enum(['Observed', 'Likely', 'Possible', 'Unlikely', 'Unknown']),
  area: z.string(),
});

export type Topic = z.infer<typeof topicSchema>;

/** What one audience needs to be told. Rules draft from this word for word, and a model from nothing else. */
export interface Notice {
  topic: Topic;
  headline: string;
  /** Whole sentences. One that rests on an unconfirmed report says so. */
  facts: string[];
  instructions: string[];
  /** The reports among the facts that nobody has confirmed. */
  unverified: string[];
}

export interface Advising<View = unknown, Plan = unknown> {
  /** The agent in whose name, and by whose kind, advisories are drafted. */
  author: string;
  audiences: readonly string[];
  /** `shared` is the shared view once `plan` has taken effect. Null if this audience has nothing to be told. */
  notice(shared: View, plan: Plan, audience: string): Notice | null;
}

export const advisoryTextSchema = z
  .string()
  .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
  .min(1)
  .max(ADVISORY_LIMITS.textLength)
  // XML cannot hold most of these, and the rest would let a text look other than it reads.
  .regex(/^(?:[\n\t]|[^\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069])*$/u, 'use no control characters');

const about = { advisoryId: z.string(), audience: z.string(), topic: topicSchema };
const judged = {
  text: z.string(),
  textHash: hashSchema,
  policy: z.string(),
  judge: z.string(),
  scores: z.array(scoreSchema),
};
const byPerson = { advisoryId: z.string(), requestId: z.string(), by: z.string().min(1) };

export const advisoryDataSchemas = {
  'advisory.drafted': z.object({ ...about, agent: z.string(), kind: z.string(), ...judged }),
  'advisory.held': z.object({ ...about, reason: z.string() }),
  'advisory.edited': z.object({ ...byPerson, replaces: hashSchema.nullable(), ...judged }),
  'advisory.approved': z.object({
    ...byPerson,
    textHash: hashSchema,
    /** The criteria on which the judge gave no verdict, and for which the person answers instead. */
    unscored: z.array(z.string()),
  }),
  'advisory.rejected': z.object({ ...byPerson, textHash: hashSchema.nullable(), reason: z.string() }),
};

export function advisoryIdOf(stateVersion: number, audience: string): string {
  return `${audience}-v${stateVersion}`;
}

export function wordingOf({ headline, facts, instructions }: Notice): string {
  return [headline, facts.join(' '), instructions.join(' ')].filter((part) => part !== '').join('\n\n');
}
