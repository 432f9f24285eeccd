import { z } from 'zod';
import { memorySchema } from '../../protocol/recall.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { usageSchema } from './summary.ts';

export const turnKeySchema = z.object({ round: z.int(), exchange: z.int(), agent: z.string() });

const toolCallSchema = z.object({ name: z.string(), input: z.string(), output: z.string().nullable() });

const turnAttemptSchema = z.object({
  attempt: z.int(),
  at: z.string(),
  errorClass: z.string().nullable(),
  detail: z.string(),
  model: z.string().nullable(),
  prompt: z.array(z.object({ role: z.string(), text: z.string() })).describe('Empty if no model was asked.'),
  reply: z.string().nullable(),
  toolCalls: z.array(toolCallSchema),
  spanId: z.string().nullable(),
});

export const turnStepSchema = z.object({
  step: z.int(),
  outcome: z.enum(['continue', 'messages', 'failed']).nullable().describe('Null if no attempt has finished it.'),
  failure: z.string().nullable(),
  activeMs: z.int().nullable(),
  usage: usageSchema.nullable(),
  attempts: z.array(turnAttemptSchema),
});

const turnFactsSchema = turnKeySchema.extend({
  incidentId: z.string(),
  kind: z.string().describe('The kind of agent.'),
  traceId: z.string().nullable().describe('Null while its span is not in the store.'),
  spanId: z.string().nullable(),
  recalled: z.array(memorySchema).nullable().describe('Null for a kind of agent that does not recall.'),
  steps: z.array(turnStepSchema),
});

export function turnSchemaOf(entrySchema: z.ZodType<Entry>): z.ZodType<Turn> {
  const entries = z.array(entrySchema).describe('What the record holds of this turn.');
  return turnFactsSchema.extend({ entries }).meta({ id: 'Turn' });
}

export type ToolCall = z.infer<typeof toolCallSchema>;
export type TurnAttempt = z.infer<typeof turnAttemptSchema>;
export type TurnStep = z.infer<typeof turnStepSchema>;
export type Turn = z.infer<typeof turnFactsSchema> & { entries: Entry[] };
