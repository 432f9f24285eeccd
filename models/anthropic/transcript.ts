import { z } from 'zod';

// Stored requests and responses of the Messages API, as text for a person.

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
});

const promptSchema = z.object({
  system: z.unknown().optional(),
  messages: z.array(z.object({ role: z.string(), content: z.unknown() })),
});

function blocksOf(content: unknown): z.infer<typeof blockSchema>[] {
  return typeof content === 'string'
    ? [{ type: 'text', text: content }]
    : (z.array(blockSchema).safeParse(content).data ?? []);
}

function blocksOfReply(reply: unknown): z.infer<typeof blockSchema>[] {
  return blocksOf(z.object({ content: z.unknown() }).safeParse(reply).data?.content);
}

function textOf(content: unknown): string {
  const parts = blocksOf(content).map(({ type, text, name, input, content: result }) => {
    if (type === 'tool_use') return `Calls ${name} with ${JSON.stringify(input)}`;
    return type === 'tool_result' ? textOf(result) : text;
  });
  return parts.filter(Boolean).join('\n\n');
}

export function promptOf(prompt: unknown): { role: string; text: string }[] {
  const { system, messages = [] } = promptSchema.safeParse(prompt).data ?? {};
  const parts = [...(system ? [{ role: 'system', content: system }] : []), ...messages];
  return parts.map(({ role, content }) => ({ role, text: textOf(content) }));
}

export function replyOf(reply: unknown): string | null {
  return reply ? textOf(blocksOfReply(reply).filter(({ type }) => type === 'text')) : null;
}

export function toolCallsOf(
  reply: unknown,
  nextPrompt: unknown,
): { name: string; input: string; output: string | null }[] {
  const results = promptSchema.safeParse(nextPrompt).data?.messages.flatMap(({ content }) => blocksOf(content)) ?? [];
  return blocksOfReply(reply)
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name = '', input }) => {
      const result = results.find((block) => block.tool_use_id === id);
      return { name, input: JSON.stringify(input ?? {}), output: result ? textOf(result.content) : null };
    });
}
