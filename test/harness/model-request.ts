import { z } from 'zod';

// What the Messages API demands of a request, as far as its reference and the SDK's types tell.

const MODELS = /^claude-(opus|sonnet|haiku)-\d(-\d)?(-\d{8})?$/;
const LIMITS = { breakpoints: 4, strictTools: 20, optionalFields: 24, unionFields: 16 };
const KEYWORDS =
  'type properties required additionalProperties items minItems enum const anyOf allOf $ref $defs description title default format pattern';

const cached = {
  cache_control: z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }).nullish(),
};
const words = z.string().regex(/\S/, 'text content blocks must contain non-whitespace text');
const text = z.strictObject({ type: z.literal('text'), text: words, citations: z.null().optional(), ...cached });
const name = z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/);
const json = z.record(z.string(), z.unknown());
const toolUse = z.strictObject({
  type: z.literal('tool_use'),
  id: name,
  name,
  input: json,
  caller: json.optional(),
  ...cached,
});
const toolResult = z.strictObject({
  type: z.literal('tool_result'),
  tool_use_id: name,
  content: z.union([z.string(), z.array(text)]).optional(),
  is_error: z.boolean().optional(),
  ...cached,
});
const thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().min(1) });
const turn = (role, ...blocks) =>
  z.strictObject({
    role: z.literal(role),
    content: z.union([words, z.array(z.discriminatedUnion('type', blocks)).min(1)]),
  });

/** Strict, so `temperature`, `top_p`, `top_k`, streaming and a forced `tool_choice` are all refused. */
const requestSchema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1).max(128_000),
  messages: z
    .array(z.discriminatedUnion('role', [turn('user', text, toolResult), turn('assistant', text, toolUse, thinking)]))
    .min(1),
  system: z.union([z.string(), z.array(text)]).optional(),
  tools: z
    .array(
      z.strictObject({
        name,
        description: z.string().optional(),
        input_schema: z.looseObject({ type: z.literal('object') }),
        strict: z.boolean().optional(),
        type: z.literal('custom').optional(),
        ...cached,
      }),
    )
    .optional(),
  tool_choice: z.strictObject({ type: z.enum(['auto', 'none']) }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
      format: z.strictObject({ type: z.literal('json_schema'), schema: json }).optional(),
    })
    .optional(),
  thinking: z.looseObject({ type: z.enum(['adaptive', 'disabled']) }).optional(),
  metadata: z.strictObject({ user_id: z.string().max(256) }).optional(),
  stream: z.literal(false).optional(),
  ...cached,
});

export const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** The status and words with which the API would refuse this body, or null. */
export function complaintAbout(body) {
  const parsed = requestSchema.safeParse(body);
  if (!parsed.success) return { status: 400, message: z.prettifyError(parsed.error) };
  if (!MODELS.test(body.model)) return { status: 404, message: `model: ${body.model}` };
  const [message] = [...conversationFaults(body), ...schemaFaults(body)];
  return message ? { status: 400, message } : null;
}

function* conversationFaults({ messages, system, tools = [] }) {
  if (messages[0].role !== 'user') yield 'messages: the first message must use the "user" role';
  if (messages.at(-1).role !== 'user') yield 'messages: the conversation must end with a user message';
  if (new Set(tools.map((tool) => tool.name)).size < tools.length) yield 'tools: tool names must be unique';
  const blocks = [...tools, ...blocksOf(system), ...messages.flatMap(({ content }) => blocksOf(content))];
  if (blocks.filter((block) => block.cache_control).length > LIMITS.breakpoints) yield 'too many cache_control blocks';
  if (blocks.some((block) => block.text?.isWellFormed() === false)) yield 'the body has a lone surrogate';

  for (const [index, { content }] of messages.entries()) {
    if (blocksOf(content).at(-1)?.type === 'thinking') yield `messages.${index}: the final block cannot be thinking`;
    const asked = blocksOf(messages[index - 1]?.content).flatMap(({ type, id }) => (type === 'tool_use' ? [id] : []));
    const results = blocksOf(content).filter(({ type }) => type === 'tool_result');
    const leading = blocksOf(content).slice(0, asked.length);
    if (results.length !== asked.length || !asked.every((id) => leading.some((block) => block.tool_use_id === id))) {
      yield `messages.${index}: each tool_use needs one tool_result, at the start of the next message`;
    }
  }
}

function* schemaFaults({ tools = [], output_config: output }) {
  const strict = tools.filter((tool) => tool.strict).map((tool) => tool.input_schema);
  if (strict.length > LIMITS.strictTools) yield 'too many strict tools';
  const fields = [];
  for (const root of [...strict, ...(output?.format ? [output.format.schema] : [])]) {
    yield* walk(root, root, [], fields);
  }
  if (fields.filter(({ optional }) => optional).length > LIMITS.optionalFields) yield 'too many optional parameters';
  if (fields.filter(({ union }) => union).length > LIMITS.unionFields) yield 'too many parameters with union types';
}

function* walk(schema, root, refs, fields) {
  const unknown = Object.keys(schema).find((keyword) => !KEYWORDS.split(' ').includes(keyword));
  if (unknown) yield `schema: "${unknown}" is not supported`;
  if (schema.minItems > 1) yield 'schema: minItems may only be 0 or 1';
  if (schema.type === 'object' && schema.additionalProperties !== false) {
    yield 'schema: additionalProperties must be false';
  }
  if (schema.$ref) {
    const target = root.$defs?.[schema.$ref.replace('#/$defs/', '')];
    if (!target || refs.includes(schema.$ref)) yield `schema: ${schema.$ref} is unknown or recursive`;
    else yield* walk(target, root, [...refs, schema.$ref], fields);
  }
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    fields.push({ optional: !schema.required?.includes(key), union: field.anyOf || Array.isArray(field.type) });
  }
  const children = [Object.values(schema.properties ?? {}), schema.items ?? [], schema.anyOf ?? [], schema.allOf ?? []];
  for (const child of children.flat()) yield* walk(child, root, refs, fields);
}
