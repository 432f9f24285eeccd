import { z } from 'zod';
import { hashOf } from '../../../protocol/canonical.ts';
import { describeIssues } from '../../../protocol/message.ts';
import type { Usage } from '../../../protocol/step.ts';
import { type Judge, type Score, type Subject, unscored } from './judge.ts';
import type { Criterion } from './policy.ts';

const EXPLANATION_LENGTH = 1_000;
const KEPT_REPLY_LENGTH = 100_000;

export interface JudgeQuestion {
  system: string;
  user: string;
  /** The shape that the reply must have. */
  schema: z.ZodType;
  signal: AbortSignal | undefined;
}

export interface JudgeAnswer {
  text: string | null;
  /** Why the reply is not a whole answer, such as a refusal or a cut-off, or null if it is one. */
  problem: string | null;
  usage: Usage;
}

/** One call to a model. It throws `JudgeUnavailable` if the model could not be asked. */
export type Ask = (question: JudgeQuestion) => Promise<JudgeAnswer>;

const verdictSchema = z.object({
  criterion: z.string(),
  // The reasoning comes first, so that the verdict can follow from it.
  explanation: z.string(),
  quote: z.string(),
  verdict: z.enum(['pass', 'fail', 'unsure']),
});

type ModelVerdict = z.infer<typeof verdictSchema>;

/** The policy goes in the system prompt and the judged text in a JSON string, so neither can pass for the other. */
export function modelJudge(model: string, prompt: string, ask: Ask): Judge {
  return {
    kind: 'claude',
    id: `${model}+${hashOf(prompt).slice(0, 8)}`,
    async assess(criteria, subject, signal) {
      const { context, unverified, output } = subject;
      const system = [prompt.trim(), ...criteria.map(describe)].join('\n\n');
      const user = JSON.stringify({ context, unverified, output });
      const ids = criteria.map(({ id }) => id);
      const schema = z.object({ verdicts: z.array(verdictSchema.extend({ criterion: z.enum(ids) })) });
      const { text, problem, usage } = await ask({ system, user, schema, signal });
      const verdicts = problem ?? readVerdicts(text ?? '');
      return {
        scores: ids.map((id) =>
          typeof verdicts === 'string' ? unscored(id, verdicts) : scoreOf(id, verdicts, subject),
        ),
        call: { system, user, reply: text?.slice(0, KEPT_REPLY_LENGTH) ?? null, usage },
      };
    },
  };
}

function describe({ id, description, examples, forbid }: Criterion): string {
  return [
    `## ${id}`,
    description,
    ...(forbid.length > 0 ? [`These phrases always fail: ${JSON.stringify(forbid)}`] : []),
    ...examples.map(({ verdict, ...example }) => `Example of a ${verdict}: ${JSON.stringify(example)}`),
  ].join('\n');
}

/** The verdicts, or why there are none. The whole reply must be the JSON: none is fished out of other text. */
function readVerdicts(text: string): ModelVerdict[] | string {
  try {
    const parsed = z.object({ verdicts: z.array(verdictSchema) }).safeParse(JSON.parse(text));
    return (
      parsed.data?.verdicts ?? `The judge's reply has the wrong shape: ${parsed.error && describeIssues(parsed.error)}.`
    );
  } catch {
    return "The judge's reply is not JSON.";
  }
}

function scoreOf(criterion: string, verdicts: ModelVerdict[], { output }: Subject): Score {
  const [given, another] = verdicts.filter((verdict) => verdict.criterion === criterion);
  if (!given) return unscored(criterion, 'The judge gave no verdict on this criterion.');
  if (another) return unscored(criterion, 'The judge gave more than one verdict on this criterion.');
  const explanation = given.explanation.slice(0, EXPLANATION_LENGTH);
  if (given.verdict === 'unsure') return unscored(criterion, `The judge was unsure: ${explanation}`);
  if (given.verdict === 'pass') return { criterion, verdict: 'pass', quote: null, explanation };
  const quote = given.quote.trim();
  if (quote !== '' && output.includes(quote)) return { criterion, verdict: 'fail', quote, explanation };
  return unscored(criterion, 'The judge found a failure, but did not quote words that occur in the output.');
}
