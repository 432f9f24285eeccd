import { z } from 'zod';

// Chat Completions for the stand-in. Scripts read requests and write replies in the form of the Messages API, so that
// one test serves both providers. This translates, and refuses what a strict local server would.

const words = z.string().min(1);
const json = z.record(z.string(), z.unknown());
const call = z.strictObject({
  id: words,
  type: z.literal('function'),
  function: z.strictObject({ name: words, arguments: words }),
});

const requestSchema = z
  .strictObject({
    model: words,
    max_tokens: z.int().min(1),
    reasoning_effort: z.string().optional(),
    messages: z
      .array(
        z.discriminatedUnion('role', [
          z.strictObject({ role: z.enum(['system', 'user']), content: words }),
          z.strictObject({
            role: z.literal('assistant'),
            content: words.nullable(),
            tool_calls: z.array(call).optional(),
          }),
          z.strictObject({ role: z.literal('tool'), tool_call_id: words, content: z.string() }),
        ]),
      )
      .refine(
        (all) => all.every(({ role }, at) => role === 'tool' || role !== all[at - 1]?.role),
        'roles must alternate',
      ),
    tools: z
      .array(
        z.strictObject({
          type: z.literal('function'),
          function: z.strictObject({ name: words, description: words, parameters: json }),
        }),
      )
      .optional(),
    response_format: z
      .strictObject({
        type: z.literal('json_schema'),
        json_schema: z.strictObject({ name: words, strict: z.literal(true), schema: json }),
      })
      .optional(),
  })
  .refine(
    ({ tools, response_format: format }) => !(tools && format),
    'one of tools and response_format would be dropped',
  );

export function chatComplaint(wire) {
  const { error } = requestSchema.safeParse(wire);
  return error ? { status: 400, message: z.prettifyError(error) } : null;
}

export function bodyOfChat({ model, max_tokens, messages, tools, response_format: format }) {
  const system = messages
    .filter(({ role }) => role === 'system')
    .map(({ content: text }) => ({ type: 'text', text, cache_control: {} }));
  const said = messages
    .filter(({ role }) => role !== 'system')
    .map(({ role, content, tool_call_id: id }) =>
      role === 'tool'
        ? { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] }
        : { role, content: content ?? [] },
    );
  return {
    model,
    max_tokens,
    system,
    messages: said,
    ...(tools ? { tools: tools.map((tool) => tool.function) } : { tool_choice: { type: 'none' } }),
    ...(format && { output_config: { format: { schema: format.json_schema.schema } } }),
  };
}

const FINISH = { end_turn: 'stop', tool_use: 'tool_calls', max_tokens: 'length', refusal: 'stop' };

export function completionOf({ body, usage }, { content, stop }, index) {
  const calls = content
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }));
  const message = {
    role: 'assistant',
    content: content.find(({ type }) => type === 'text')?.text ?? null,
    refusal: stop === 'refusal' ? 'I cannot help with that.' : null,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  return {
    id: `chatcmpl-${index + 1}`,
    object: 'chat.completion',
    model: body.model,
    choices: [{ index: 0, message, finish_reason: FINISH[stop] ?? stop }],
    ...(usage && {
      usage: {
        prompt_tokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
        completion_tokens: usage.output_tokens,
        prompt_tokens_details: { cached_tokens: usage.cache_read_input_tokens },
      },
    }),
  };
}

export function chatErrorOf({ error: { type, message, details } }) {
  return { error: { message, type, param: null, code: details?.error_code ?? null } };
}
