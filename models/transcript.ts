import { z } from 'zod';

// Stored requests and replies, as text for a person. The store does not say whose they are, so this reads the form of
// the Messages API and that of Chat Completions alike.

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().nullish(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
});

const messageSchema = z.object({
  role: z.string().catch('assistant'),
  content: z.unknown().optional(),
  refusal: z.string().nullish(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(z.object({ id: z.string().nullish(), function: z.object({ name: z.string(), arguments: z.unknown() }) }))
    .nullish(),
});

const promptSchema = z.object({ system: z.unknown().optional(), messages: z.array(messageSchema) });

const replySchema = z.union([
  z.object({ choices: z.array(z.object({ message: messageSchema })) }).transform(({ choices }) => choices[0]?.message),
  messageSchema,
]);

type Block = z.infer<typeof blockSchema>;
type Message = z.infer<typeof messageSchema>;

function blocksOf(content: unknown): Block[] {
  return typeof content === 'string'
    ? [{ type: 'text', text: content }]
    : (z.array(blockSchema).safeParse(content).data ?? []);
}

function blocksOfMessage(message: Message | undefined): Block[] {
  const { content, refusal, tool_call_id: answers, tool_calls: calls } = message ?? {};
  if (answers !== undefined) return [{ type: 'tool_result', tool_use_id: answers, content }];
  const uses = (calls ?? []).map(({ id, function: { name, arguments: input } }) => ({
    type: 'tool_use',
    id,
    name,
    input,
  }));
  return [...blocksOf(content ?? refusal), ...uses];
}

function blocksOfReply(reply: unknown): Block[] {
  return blocksOfMessage(replySchema.safeParse(reply).data);
}

function inputOf({ input = {} }: Block): string {
  return typeof input === 'string' ? input : JSON.stringify(input);
}

function textOf(blocks: Block[]): string {
  const parts = blocks.map((block) => {
    if (block.type === 'tool_use') return `Calls ${block.name} with ${inputOf(block)}`;
    return block.type === 'tool_result' ? textOf(blocksOf(block.content)) : block.text;
  });
  return parts.filter(Boolean).join('\n\n');
}

export function promptOf(prompt: unknown): { role: string; text: string }[] {
  const { system, messages = [] } = promptSchema.safeParse(prompt).data ?? {};
  const all = [...(system ? [{ role: 'system', content: system }] : []), ...messages];
  return all.map((message) => ({ role: message.role, text: textOf(blocksOfMessage(message)) }));
}

export function replyOf(reply: unknown): string | null {
  return reply ? textOf(blocksOfReply(reply).filter(({ type }) => type === 'text')) : null;
}

export function toolCallsOf(
  reply: unknown,
  nextPrompt: unknown,
): { name: string; input: string; output: string | null }[] {
  const results = promptSchema.safeParse(nextPrompt).data?.messages.flatMap(blocksOfMessage) ?? [];
  return blocksOfReply(reply)
    .filter(({ type }) => type === 'tool_use')
    .map((use) => {
      const result = results.findLast((block) => block.tool_use_id === use.id);
      return { name: use.name ?? '', input: inputOf(use), output: result ? textOf([result]) : null };
    });
}
