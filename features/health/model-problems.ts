import type { FailingCalls } from '../../store/model-calls.ts';
import type { Health } from './shapes.ts';

const PROBLEMS_SHOWN = 5;

const VARIABLES: Record<string, { key: string; url: string }> = {
  claude: { key: 'ANTHROPIC_API_KEY', url: 'ANTHROPIC_BASE_URL' },
  openai: { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' },
};

/** In Muster's words, since a model server's own may quote a prompt. */
function causeOf({ errorClass, kind }: FailingCalls): string {
  const { key = 'the key', url = 'its address' } = VARIABLES[kind ?? ''] ?? {};
  const causes: Record<string, string> = {
    'bad-key': `The model server refuses the API key. Check ${key}.`,
    'spend-cap': 'The account has reached its spend cap.',
    'bad-request': `The model server refuses the request. Check the model's name, and ${url}.`,
    'rate-limit': 'The model server is limiting the rate of calls. Lower MUSTER_MODEL_CONCURRENCY.',
    unavailable: 'The model server is overloaded or failing.',
    connection: `The model server cannot be reached. Check that it runs, and ${url}.`,
    timeout: 'The model does not answer in time.',
    refusal: 'The model declines to answer.',
    'cut-off': 'The replies are cut off. Raise MUSTER_MODEL_MAX_TOKENS.',
  };
  return causes[errorClass] ?? "The model's replies cannot be used.";
}

export function modelProblemsOf(failing: FailingCalls[]): Health['modelProblems'] {
  return failing.slice(0, PROBLEMS_SHOWN).map((calls) => {
    const { purpose, model, errorClass, count, firstMs, lastMs } = calls;
    return {
      ...{ purpose, model, errorClass },
      calls: count,
      lastAt: new Date(lastMs).toISOString(),
      cause: causeOf(calls),
      spans: { kind: 'model', model, errorClass, from: new Date(firstMs - 1_000).toISOString() },
    };
  });
}
