import { z } from 'zod';
import { cutOff, type ModelFailure } from '../failure.ts';
import type { ParsedReply, Part, Tokens } from '../request.ts';

// Servers differ in what they leave out, so this asks for no more than a message.

const toolCallSchema = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCallSchema).nullish(),
  }),
});

export const replySchema = z.object({
  id: z.string().nullish(),
  model: z.string().nullish(),
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.unknown().optional(),
});

export type Reply = z.infer<typeof replySchema>;

const count = z.int().min(0).max(1_000_000_000);
const usageSchema = z.object({
  // No prompt is empty, so a zero comes from a server that does not count.
  prompt_tokens: count.min(1),
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
});

/** The reasons for which a reply is whole. Text Generation Inference and some gateways have names of their own. */
const WHOLE = ['stop', 'tool_calls', 'function_call', 'eos', 'eos_token', 'stop_sequence', 'end_turn'];

export function decode({ id, model, choices: [choice], usage }: Reply): ParsedReply {
  const { content, tool_calls: calls } = choice.message;
  const texts = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  const parts: Part[] = [
    ...texts.flatMap(({ type, text }) => (type === 'text' && text ? ({ type, text } as const) : [])),
    ...(calls ?? []).map(decodeCall),
  ];
  return {
    id: id ?? '',
    model: model ?? '',
    stopReason: choice.finish_reason ?? null,
    parts,
    tokens: tokensOf(usage),
    failure: failureOf(choice),
  };
}

function decodeCall({ id, function: { name, arguments: given } }: z.infer<typeof toolCallSchema>, index: number): Part {
  return { type: 'tool-call', id: id || `call_${index}`, name, input: inputOf(given) };
}

/** Arguments that are not JSON become none at all, so the tool says what it lacks and the request can be sent back. */
function inputOf(given: unknown): unknown {
  if (typeof given !== 'string') return given ?? {};
  try {
    return JSON.parse(given);
  } catch {
    return {};
  }
}

function tokensOf(usage: unknown): Tokens | null {
  const { data } = usageSchema.safeParse(usage);
  if (!data) return null;
  const cacheRead = Math.min(data.prompt_tokens_details?.cached_tokens ?? 0, data.prompt_tokens);
  return { input: data.prompt_tokens, output: data.completion_tokens, cacheRead, cacheWrite: 0 };
}

function failureOf({ finish_reason: reason, message }: Reply['choices'][0]): ModelFailure | null {
  // The words of a refusal stay in the stored reply, since they may quote the prompt.
  if (message.refusal) return { errorClass: 'refusal', detail: 'The model refused to answer.' };
  if (reason === 'content_filter') return { errorClass: 'refusal', detail: `The model refused to answer (${reason}).` };
  return !reason || WHOLE.includes(reason) ? null : cutOff(reason, reason === 'length');
}
