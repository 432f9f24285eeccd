import { z } from 'zod';
import { cursorSchema, nextSchema, pageSize } from './paging.ts';

const spanSchema = z
  .object({
    traceId: z.string(),
    spanId: z.string(),
    parentSpanId: z.string().nullable(),
    name: z.string(),
    startedAt: z.string(),
    durationMs: z.number(),
    status: z.enum(['ok', 'error', 'cancelled']).describe('`cancelled` was cut short by evidence or a shutdown.'),
    errorClass: z.string().nullable().describe('Null unless it failed.'),
    errorMessage: z.string().nullable(),
    service: z.string().nullable().describe("The application that sent it, or null for Muster's own."),
    outputId: z.string().nullable().describe("Of another application's span whose text is judged."),
    incidentId: z.string().nullable(),
    round: z.int().nullable(),
    exchange: z.int().nullable(),
    agent: z.string().nullable(),
    agentKind: z.string().nullable(),
    attributes: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'Span' });

const listedSpanSchema = spanSchema.extend({
  tokens: z.int().nullable().describe('In and out. Null if it reports none.'),
  costUsd: z.number().nullable().describe('An estimate. Null if it has no tokens, or its model no price.'),
});

export const traceSchema = z.object({
  traceId: z.string(),
  spans: z.array(spanSchema).describe('In the order in which they started.'),
  truncated: z.boolean(),
});

const name = z.string().max(200).optional();

const ownSchema = z.enum(['true', 'false']).optional();

export const traceQuerySchema = z.object({
  own: ownSchema.describe("Muster's own spans, or other applications'. By default its own, if the trace has any."),
});

export const serviceListSchema = z.object({ services: z.array(z.string()) });

export const spanFilterSchema = z.object({
  service: name,
  own: ownSchema.describe("Only Muster's own spans, or only other applications'."),
  kind: z
    .enum(['round', 'turn', 'activity', 'model', 'tool', 'work'])
    .optional()
    .describe('`work` is activities and turns.'),
  incidentId: name,
  activity: name,
  agent: name,
  model: name,
  errorClass: name,
  failed: z.enum(['true', 'false']).optional(),
  from: z.iso.datetime().optional(),
  to: z.iso.datetime().optional(),
});

export const spanQuerySchema = spanFilterSchema.extend({
  sort: z.enum(['start', 'duration', 'tokens', 'cost']).default('start').describe('The highest comes first.'),
  limit: pageSize(50, 200),
  cursor: cursorSchema,
});

export const spanPageSchema = z.object({ spans: z.array(listedSpanSchema), next: nextSchema });

export type Span = z.infer<typeof spanSchema>;
export type Trace = z.infer<typeof traceSchema>;
export type ServiceList = z.infer<typeof serviceListSchema>;
export type SpanFilter = z.infer<typeof spanFilterSchema>;
export type SpanQuery = z.infer<typeof spanQuerySchema>;
export type SpanPage = z.infer<typeof spanPageSchema>;
