import { z } from 'zod';

/** How an alert or a notice is classed, in the words of CAP 1.2. */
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
