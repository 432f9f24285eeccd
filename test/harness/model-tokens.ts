import { blocksOf } from './model-request.ts';

/** Claude's tokeniser is not public. Prose takes about four bytes a token and JSON about three, so this takes three. */
export const BYTES_PER_TOKEN = 3;
/** For the instructions that the API adds to a request with tools. */
export const TOOL_PREAMBLE_TOKENS = 350;
const SMALLEST_CACHED_TOKENS = 1024;

export function tokensIn({ cache_control: _mark, ...block }) {
  return Math.ceil(Buffer.byteLength(block.type === 'text' ? block.text : JSON.stringify(block)) / BYTES_PER_TOKEN);
}

/** Counts input as the API does: a marked prefix is written once, and read when a request begins with it exactly. */
export function inputCounter() {
  const cache = new Set();
  return ({ model, tools = [], system, messages, output_config: output }) => {
    const format = output?.format ? [output.format] : [];
    const blocks = [...tools, ...format, ...blocksOf(system), ...messages.flatMap(({ content }) => blocksOf(content))];
    const lastMark = blocks.findLastIndex((block) => block.cache_control);
    let [prefix, total, read, marked] = [model, tools.length > 0 ? TOOL_PREAMBLE_TOKENS : 0, 0, 0];
    const written = [];
    for (const [index, { cache_control: mark, ...block }] of blocks.entries()) {
      prefix += JSON.stringify(block);
      total += tokensIn(block);
      if (index <= lastMark && cache.has(prefix)) read = total;
      if (!mark || total < SMALLEST_CACHED_TOKENS) continue;
      marked = total;
      written.push(prefix);
    }
    return {
      usage: {
        input_tokens: total - marked,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: marked - read,
      },
      /** An entry can be read only once its request has been answered. */
      answered: () => written.map((entry) => cache.add(entry)),
    };
  };
}
