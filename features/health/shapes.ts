import { z } from 'zod';
import { spanFilterSchema } from '../../service/shapes/spans.ts';

export const healthQuerySchema = z.object({ window: z.enum(['1h', '6h', '24h', '7d']).default('1h') });

const spans = spanFilterSchema.describe('The query for the spans behind it.');

const failureSeriesSchema = z.object({
  key: z.string(),
  total: z.int().describe('Attempts at an activity; attempts and turns of an agent or, for a class, of all.'),
  failed: z.int(),
  points: z.array(z.object({ total: z.int(), failed: z.int() })).describe('One a bucket.'),
  spans,
});

const quantilesSchema = z.object({ count: z.int(), p50Ms: z.number().nullable(), p95Ms: z.number().nullable() });
const latencySchema = quantilesSchema.extend({ points: z.array(quantilesSchema), spans });

const spendSchema = z.object({
  inputTokens: z.int(),
  outputTokens: z.int(),
  costUsd: z.number(),
  unpricedTokens: z.int().describe('Of models with no price. The cost leaves them out.'),
  callsWithoutUsage: z.int().describe('Their server reported no usage, so all the figures leave them out.'),
});

export const healthSchema = z
  .object({
    buckets: z.array(z.string()).describe('When each bucket starts.'),
    bucketSeconds: z.int(),
    agentKinds: z.array(z.string()).describe('Of the agents that worked in the window.'),
    failures: z.object({
      byActivity: z.array(failureSeriesSchema),
      byAgent: z.array(failureSeriesSchema),
      byErrorClass: z.array(failureSeriesSchema),
    }),
    latency: z.object({ round: latencySchema, model: latencySchema }),
    spend: spendSchema.extend({ points: z.array(spendSchema), spans }).describe('The cost is an estimate.'),
    temporal: z.object({
      reachable: z.boolean(),
      problem: z.string().nullable(),
      workers: z.array(z.object({ identity: z.string(), lastPolledAt: z.string().nullable() })),
    }),
    stuckRounds: z.array(
      z.object({
        incidentId: z.string(),
        name: z.string(),
        round: z.int(),
        since: z.string(),
        reason: z.string(),
        spans,
      }),
    ),
    exporters: z.array(z.object({ name: z.string(), failures: z.int() })).describe('Those that have ever failed.'),
    store: z.object({ bytes: z.number(), incidents: z.int(), entries: z.int(), spans: z.int() }),
  })
  .meta({ id: 'Health' });

export const browserErrorSchema = z.strictObject({
  message: z.string().max(1_000),
  stack: z.string().max(8_000).optional(),
  path: z.string().max(500).optional().describe('The page, without its query.'),
});

export type HealthQuery = z.infer<typeof healthQuerySchema>;
export type FailureSeries = z.infer<typeof failureSeriesSchema>;
export type Latency = z.infer<typeof latencySchema>;
export type Health = z.infer<typeof healthSchema>;
export type BrowserError = z.infer<typeof browserErrorSchema>;
