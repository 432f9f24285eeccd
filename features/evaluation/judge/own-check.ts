import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type Score, type Subject, verdictSchema } from '../score.ts';
import { findQuote } from './text.ts';

const PATIENCE_MS = 60_000;
const EXPLANATION_LENGTH = 1_000;

const detailedSchema = z.object({
  verdict: verdictSchema,
  quote: z.string().nullish(),
  explanation: z.string().optional(),
});
const resultSchema = z.union([verdictSchema.transform((verdict) => ({ verdict })), detailedSchema]);

type Result = z.input<typeof resultSchema>;

/** A criterion as a function of the config file. */
export type Check = (subject: Subject) => Result | Promise<Result>;

/** A function that throws, never settles or returns something else leaves its criterion unscored, and says so. */
export async function runCheck(criterion: string, check: Check, subject: Subject): Promise<Score> {
  const done = new AbortController();
  const overdue = sleep(PATIENCE_MS, null, { signal: done.signal }).then(() => {
    throw new Error(`it gave no answer within ${PATIENCE_MS / 1_000} s`);
  });
  const result = await Promise.race([(async () => check(structuredClone(subject)))(), overdue])
    .then(
      (given) => resultSchema.safeParse(given).data ?? 'it must return "pass", "fail", "unscored" or { verdict }',
      (error: unknown) => (error instanceof Error ? error.message : String(error)),
    )
    .finally(() => done.abort());
  const { verdict, quote, explanation }: z.infer<typeof detailedSchema> =
    typeof result === 'string' ? { verdict: 'unscored', explanation: `Its function failed: ${result}.` } : result;
  return {
    criterion,
    verdict,
    quote: verdict === 'fail' ? (findQuote(subject.output, quote ?? '') ?? subject.output) : null,
    explanation: (explanation ?? 'Its function in the config file says so.').slice(0, EXPLANATION_LENGTH),
  };
}
