import type { Tokens } from '../../../../models/request.ts';
import type { Attributes } from '../otlp/attributes.ts';

/** Far more than any call uses, and within what a column holds. */
const MOST_TOKENS = 1e9;

const NAMES: Record<keyof Tokens, string[]> = {
  input: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt', 'ai.usage.promptTokens'],
  output: [
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
    'ai.usage.completionTokens',
  ],
  cacheRead: ['gen_ai.usage.cache_read.input_tokens', 'llm.token_count.prompt_details.cache_read'],
  cacheWrite: ['gen_ai.usage.cache_creation.input_tokens', 'llm.token_count.prompt_details.cache_write'],
};

/** Null if the span reports no tokens in or out. */
export function usageIn(attributes: Attributes): Tokens | null {
  const count = (type: keyof Tokens): number | undefined =>
    NAMES[type]
      .map((name) => attributes[name])
      .find((value): value is number => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MOST_TOKENS);
  const [input, output] = [count('input'), count('output')];
  if (input === undefined && output === undefined) return null;
  const [cacheRead, cacheWrite] = [count('cacheRead') ?? 0, count('cacheWrite') ?? 0];
  return { input: Math.max(input ?? 0, cacheRead + cacheWrite), output: output ?? 0, cacheRead, cacheWrite };
}
