import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import type {
  ContentBlock,
  ContentBlockParam,
  Message,
  MessageCreateParamsNonStreaming,
  MessageParam,
  OutputConfig,
  Tool as WireTool,
} from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import type { ModelMessage, ModelRequest, ParsedReply, Part, Tokens, Tool } from '../request.ts';
import type { ModelSettings } from '../settings.ts';
import { failureOfStop } from './failure.ts';

// Between Muster's requests and those of the Messages API.

const CACHED = { cache_control: { type: 'ephemeral' } } as const;

const count = z.int().min(0);
export const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count.nullish(),
  cache_creation_input_tokens: count.nullish(),
});

export function encode(request: ModelRequest, { maxTokens, effort }: ModelSettings): MessageCreateParamsNonStreaming {
  const { model, system, messages, tools, answer } = request;
  const output: OutputConfig = {
    ...(answer && { format: { type: 'json_schema', schema: zodOutputFormat(answer).schema } }),
    ...(effort && { effort: effort === 'none' || effort === 'minimal' ? 'low' : effort }),
  };
  return {
    model,
    max_tokens: maxTokens,
    ...(tools && { tools: tools.map(encodeTool) }),
    ...(system !== undefined && { system: [{ type: 'text', text: system, ...CACHED }] }),
    messages: messages.flatMap(encodeMessage),
    ...((answer || effort) && { output_config: output }),
    ...(request.cached && CACHED),
    ...(tools && request.noToolCalls && { tool_choice: { type: 'none' } }),
  };
}

/** The API gives replies that end in thinking, and will not take such an end back. */
function encodeMessage({ role, content }: ModelMessage): MessageParam[] {
  if (typeof content === 'string') return [{ role, content }];
  const kept = content.slice(0, content.findLastIndex(({ type }) => type !== 'other') + 1);
  return kept.length > 0 ? [{ role, content: kept.map(encodePart) }] : [];
}

function encodeTool({ name, description, input }: Tool): WireTool {
  return { name, description, strict: true, input_schema: { ...zodOutputFormat(input).schema, type: 'object' } };
}

function encodePart(part: Part): ContentBlockParam {
  if (part.type === 'tool-result') {
    return { type: 'tool_result', tool_use_id: part.id, content: part.text, ...(part.isError && { is_error: true }) };
  }
  if (part.type === 'other' || part.original) return part.original as ContentBlockParam;
  if (part.type === 'tool-call') return { type: 'tool_use', id: part.id, name: part.name, input: part.input };
  return { type: 'text', text: part.text, ...(part.cached && CACHED) };
}

export function decode(reply: Message): ParsedReply {
  const { id, model, stop_reason: stopReason, content, usage } = reply;
  const tokens = usage ? tokensOf(usage) : null;
  return { id, model, stopReason, parts: content.map(decodePart), tokens, failure: failureOfStop(reply) };
}

function tokensOf(usage: z.infer<typeof usageSchema>): Tokens {
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  return { input: usage.input_tokens + cacheRead + cacheWrite, output: usage.output_tokens, cacheRead, cacheWrite };
}

function decodePart(original: ContentBlock): Part {
  if (original.type === 'text') return { type: 'text', text: original.text, original };
  if (original.type !== 'tool_use') return { type: 'other', kind: original.type, original };
  return { type: 'tool-call', id: original.id, name: original.name, input: original.input, original };
}
