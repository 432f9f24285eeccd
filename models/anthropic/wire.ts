import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import type {
  ContentBlock,
  ContentBlockParam,
  Message,
  MessageCreateParamsNonStreaming,
  Tool as WireTool,
} from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import type { ModelRequest, ParsedReply, Part, Tool } from '../request.ts';
import { failureOfStop } from './failure.ts';

// Between Muster's requests and those of the Messages API.

const CACHED = { cache_control: { type: 'ephemeral' } } as const;

export function encode(request: ModelRequest): MessageCreateParamsNonStreaming {
  const { model, maxTokens, system, messages, tools, answer } = request;
  const schema = answer instanceof z.ZodType ? zodOutputFormat(answer).schema : answer;
  return {
    model,
    max_tokens: maxTokens,
    ...(tools && { tools: tools.map(encodeTool) }),
    ...(system !== undefined && { system: [{ type: 'text', text: system, ...CACHED }] }),
    messages: messages.map(({ role, content }) => ({
      role,
      content: typeof content === 'string' ? content : content.map(encodePart),
    })),
    ...(schema && { output_config: { format: { type: 'json_schema', schema } } }),
    ...(request.cached && CACHED),
    ...(request.noToolCalls && { tool_choice: { type: 'none' } }),
  };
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
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  const tokens = {
    input: usage.input_tokens + cacheRead + cacheWrite,
    output: usage.output_tokens,
    cacheRead,
    cacheWrite,
  };
  return { id, model, stopReason, parts: content.map(decodePart), tokens, failure: failureOfStop(reply) };
}

function decodePart(original: ContentBlock): Part {
  if (original.type === 'text') return { type: 'text', text: original.text, original };
  if (original.type !== 'tool_use') return { type: 'other', kind: original.type, original };
  return { type: 'tool-call', id: original.id, name: original.name, input: original.input, original };
}
