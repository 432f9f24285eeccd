import type {
  ChatCompletionCreateParamsNonStreaming,
  ChatCompletionMessageParam,
  ChatCompletionTool,
} from 'openai/resources/chat/completions';
import { z } from 'zod';
import type { ModelMessage, ModelRequest, Part, Tool } from '../request.ts';
import type { ModelSettings } from '../settings.ts';

/** OpenAI's own models refuse `max_tokens`, and Ollama reads nothing else. */
const OPENAI_HOSTS = /(^|\.)openai\.(azure\.)?com$/;

export function encode(
  { model, system, messages, tools, noToolCalls, answer }: ModelRequest,
  { baseUrl, maxTokens, effort }: ModelSettings,
): ChatCompletionCreateParamsNonStreaming {
  // Given both tools and a format, local servers silently drop one. Ollama ignores `tool_choice` too.
  const callable = noToolCalls ? undefined : tools;
  const format = answer && { name: 'answer', strict: true, schema: jsonSchemaOf(answer) };
  return {
    model,
    [OPENAI_HOSTS.test(new URL(baseUrl).hostname) ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    ...(effort && { reasoning_effort: effort }),
    messages: [
      ...(system === undefined ? [] : [{ role: 'system', content: system } as const]),
      ...alternating(messages.flatMap(encodeMessage)),
    ],
    ...(callable
      ? { tools: callable.map(encodeTool) }
      : format && { response_format: { type: 'json_schema', json_schema: format } }),
  };
}

/** Strict mode takes `anyOf` and not `oneOf`, so build unions with `z.union`. */
function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...shape } = z.toJSONSchema(schema);
  return shape;
}

function encodeTool({ name, description, input }: Tool): ChatCompletionTool {
  return { type: 'function', function: { name, description, parameters: jsonSchemaOf(input) } };
}

/** Content is always one string, since many chat templates take nothing else. */
function encodeMessage({ role, content }: ModelMessage): ChatCompletionMessageParam[] {
  const parts: Part[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const text = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
  if (role === 'user') {
    const results = parts
      .filter((part) => part.type === 'tool-result')
      .map(({ id, text: content }) => ({ role: 'tool', tool_call_id: id, content }) as const);
    return text ? [...results, { role, content: text }] : results;
  }
  const calls = parts
    .filter((part) => part.type === 'tool-call')
    .map(({ id, name, input }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: JSON.stringify(input) },
    }));
  if (calls.length > 0) return [{ role, content: text || null, tool_calls: calls }];
  return text ? [{ role, content: text }] : [];
}

/** An empty reply leaves two of the user's messages in a row, which some chat templates refuse. */
function alternating(messages: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  const merged: ChatCompletionMessageParam[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role === 'user' && message.role === 'user') last.content = `${last.content}\n\n${message.content}`;
    else merged.push(message);
  }
  return merged;
}
