import { z } from 'zod';
import { findJson, isCopiedFrom } from '../../../models/json.ts';
import type { ModelKind } from '../../../models/settings.ts';
import { hashOf } from '../../../protocol/canonical.ts';
import { describeIssues } from '../../../protocol/message.ts';
import type { Usage } from '../../../protocol/step.ts';
import { exactFailure } from './exact.ts';
import { type Judge, OPENAI_JUDGE, type Score, type Subject, unscored } from './judge.ts';
import type { Criterion } from './policy.ts';
import { findQuote } from './text.ts';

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

const VERDICTS = ['pass', 'fail', 'unsure'] as const;

/** Claude 5.5 and earlier do not keep to the case of a schema's values. */
const verdictSchema = z.object({
  explanation: z.string(),
  quote: z.string(),
  verdict: z.string().toLowerCase().pipe(z.enum(VERDICTS)),
});

/** Either form is read, whichever was asked for. */
const listSchema = z.object({ verdicts: z.array(verdictSchema.extend({ criterion: z.string() })) });
const keyedSchema = z.object({ verdicts: z.record(z.string(), verdictSchema) }).transform(({ verdicts }) => ({
  verdicts: Object.entries(verdicts).map(([criterion, verdict]) => ({ criterion, ...verdict })),
}));

type ModelVerdict = z.infer<typeof listSchema>['verdicts'][number];

/** The explanation comes first, so that the verdict can follow from it. The bounds make a small model come to an end. */
const FIELDS = { explanation: z.string().max(400), quote: z.string().max(400), verdict: z.enum(VERDICTS) };
const FIELDS_IN_WORDS = '"explanation": …, "quote": …, "verdict": …';

/** A small model repeats one criterion in a list, and leaves out the next. With a key for each, it cannot. */
const FORMS: Record<ModelKind, { shape: string; schemaFor(ids: string[]): z.ZodType }> = {
  claude: {
    shape: `{"verdicts": [{"criterion": …, ${FIELDS_IN_WORDS}}, …]}`,
    schemaFor: (ids) => z.object({ verdicts: z.array(z.object({ criterion: z.enum(ids), ...FIELDS })) }),
  },
  openai: {
    shape: `{"verdicts": {CRITERION: {${FIELDS_IN_WORDS}}, …}}`,
    schemaFor: (ids) => z.object({ verdicts: z.object(Object.fromEntries(ids.map((id) => [id, z.object(FIELDS)]))) }),
  },
};

/** The policy goes in the system prompt and the judged text in a JSON string, so neither can pass for the other. */
export function modelJudge(kind: ModelKind, model: string, prompt: string, ask: Ask): Judge {
  const { shape, schemaFor } = FORMS[kind];
  return {
    kind,
    id: `${kind === 'openai' ? OPENAI_JUDGE : ''}${model}+${hashOf(prompt).slice(0, 8)}`,
    async assess(criteria, subject, signal) {
      const { context, unverified, output } = subject;
      const system = [prompt.trim(), ...criteria.map(describe), `Answer with JSON alone: ${shape}`].join('\n\n');
      const user = JSON.stringify({ context, unverified, output });
      const ids = criteria.map(({ id }) => id);
      const { text, problem, usage } = await ask({ system, user, schema: schemaFor(ids), signal });
      const verdicts = problem ?? readVerdicts(text ?? '', subject);
      return {
        scores: criteria.map(
          (criterion) =>
            exactFailure(criterion, subject) ??
            (typeof verdicts === 'string'
              ? unscored(criterion.id, verdicts)
              : scoreOf(criterion.id, verdicts, subject)),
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

/** The verdicts, or why there are none. */
function readVerdicts(text: string, { output, context, unverified }: Subject): ModelVerdict[] | string {
  const found = findJson(text);
  if (!found) return "The judge's reply is not JSON.";
  if (isCopiedFrom(found, [output, context, ...unverified])) return "The judge's reply only repeats the judged text.";
  const list = listSchema.safeParse(found.value);
  if (list.success) return list.data.verdicts;
  const keyed = keyedSchema.safeParse(found.value);
  return keyed.data?.verdicts ?? `The judge's reply has the wrong shape: ${describeIssues(list.error)}.`;
}

function scoreOf(criterion: string, verdicts: ModelVerdict[], { output }: Subject): Score {
  const [given, another] = verdicts.filter((verdict) => verdict.criterion.toLowerCase() === criterion.toLowerCase());
  if (!given) return unscored(criterion, 'The judge gave no verdict on this criterion.');
  if (another) return unscored(criterion, 'The judge gave more than one verdict on this criterion.');
  const explanation = given.explanation.slice(0, EXPLANATION_LENGTH);
  if (given.verdict === 'unsure') return unscored(criterion, `The judge was unsure: ${explanation}`);
  if (given.verdict === 'pass') return { criterion, verdict: 'pass', quote: null, explanation };
  const quote = findQuote(output, given.quote);
  if (quote !== null) return { criterion, verdict: 'fail', quote, explanation };
  return unscored(criterion, 'The judge found a failure, but did not quote words that occur in the output.');
}
