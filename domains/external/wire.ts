import { z } from 'zod';

// Other people's simulators are written against what is here.

export const versionAnswerSchema = z.object({
  version: z.union(
    [
      z
        .string()
        .min(1)
        .max(100)
        .regex(/^\P{Cc}*$/u),
      z.number().transform(String),
    ],
    {
      error: 'expected a short text, such as "1"',
    },
  ),
});

const METRICS = 200;
const VIOLATIONS = 64;

export const answerSchema = z.object(
  {
    metrics: z
      .record(z.string().max(100), z.number({ error: 'expected a finite number' }), 'expected an object of numbers')
      .refine((metrics) => Object.keys(metrics).length <= METRICS, `expected ${METRICS} at most`)
      .default({}),
    violations: z
      .array(z.object({ code: z.string().min(1).max(200), message: z.string().max(2_000) }))
      .max(VIOLATIONS)
      .default([]),
  },
  'expected an object with "metrics" and "violations"',
);

export type Answer = z.infer<typeof answerSchema>;

/** What a simulator is told beside the plan. */
export interface Context {
  world: unknown;
  evidence: unknown[];
  facts: unknown[];
}

export interface Questions {
  context: Context;
  plans: unknown[];
  /** The metrics that targets name. The answer for a feasible plan must have them all. */
  needs: string[];
}

/** How the domain reaches a simulator. It blocks until it has an answer for each plan, or throws. */
export interface Forecaster {
  /** Names the simulator and its version, for as long as one job runs. */
  edition(): string;
  ask(questions: Questions): Answer[];
}
