import { z } from 'zod';
import { MEMORY_KINDS, memorySchema } from '../../protocol/recall.ts';
import { nextSchema, pageSize } from '../../service/shapes/paging.ts';

export const memoryQuerySchema = z.object({
  q: z.string().trim().max(500).default('').describe('Any words. Without them, the latest memories are listed.'),
  kind: z.enum(MEMORY_KINDS).optional(),
  domain: z.string().max(200).optional(),
  limit: pageSize(50, 100),
  cursor: z
    .string()
    .regex(/^[0-9]{1,15}-[0-9]{1,6}$/, 'give the "next" of the page before')
    .optional()
    .describe('The `next` of the page before.'),
});

export const memoryResultsSchema = z.object({
  memories: z.array(
    memorySchema.extend({
      about: z.string().describe('Of a decision: the question that was put, or the news that led to the plan.'),
      incidentName: z.string(),
      agentKinds: z.array(z.string()),
      foundBy: z.array(z.enum(['words', 'meaning'])),
      recallable: z.boolean().describe('Whether agents of other incidents may recall it.'),
    }),
  ),
  next: nextSchema,
  method: z.enum(['full-text', 'fused']).describe('Fused is full-text search together with vector similarity.'),
  embeddings: z
    .object({
      model: z.string(),
      waiting: z.int().describe('Memories that have no vector yet.'),
      problem: z.string().nullable().describe('Why this search did without vectors.'),
    })
    .nullable()
    .describe('Null unless an endpoint is configured.'),
});

export type MemoryQuery = z.infer<typeof memoryQuerySchema>;
export type MemoryResults = z.infer<typeof memoryResultsSchema>;
export type { Memory } from '../../protocol/recall.ts';
