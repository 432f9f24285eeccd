import { z } from 'zod';
import { MODEL_KINDS } from '../../models/settings.ts';

export const JUDGE_KINDS = ['rules', 'local', ...MODEL_KINDS] as const;

export const verdictSchema = z.enum(['pass', 'fail', 'unscored']);

export const scoreSchema = z.object({
  criterion: z.string(),
  verdict: verdictSchema,
  /** Of a failure: the offending words, which occur in the output as they are. */
  quote: z.string().nullable(),
  explanation: z.string(),
});

export type Verdict = z.infer<typeof verdictSchema>;
export type Score = z.infer<typeof scoreSchema>;

/** What the simulator made of the structured parts of a turn: its plans, citations and grounds. */
export interface Claims {
  upheld: number;
  refuted: { quote: string; reason: string }[];
  /** False if a program wrote the words from those same parts, so that there is nothing else to check. */
  freeProse: boolean;
}

/** What is judged. */
export interface Subject {
  kind?: 'message' | 'advisory' | undefined;
  output: string;
  /** All that the author could see. */
  context: string;
  /** The reports in the context that nobody had confirmed. */
  unverified: string[];
  claims?: Claims | undefined;
}
