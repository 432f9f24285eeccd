import { z } from 'zod';
import { spanFilterSchema } from '../../service/shapes/spans.ts';

export const healthQuerySchema = z.object({ window: z.enum(['1h', '6h', '24h', '7d']).default('1h') });

const spans = spanFilterSchema.describe('The query for the spans behind it.');

const failureSeriesSchema = z.object({
  key: z.string(),
  unit: z.enum(['model call', 'attempt', 'turn']).describe('What is counted. Those that were cut short are not.'),
  total: z.int(),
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

const turnsSchema = quantilesSchema.extend({
  agent: z.string(),
  model: z.string().nullable().describe("That of the turn's last call, if it made one."),
  agentKind: z.string().nullable(),
  failed: z.int(),
  spans,
});

const objectiveSchema = z.object({
  id: z.enum(['time-to-plan', 'turns']),
  statement: z.string(),
  target: z.number().describe('The share that should meet it.'),
  met: z.int(),
  missed: z.int(),
  burnRate: z.number().nullable().describe('The share that missed, over the share that may. Null with no events.'),
});

const modelProblemSchema = z.object({
  purpose: z.string().describe('`turn`, `advisory`, `judge`, `dispatcher`, `rerun` or `fork`.'),
  model: z.string(),
  errorClass: z.string(),
  calls: z.int().describe('Those that have failed since the last that worked.'),
  lastAt: z.string(),
  cause: z.string(),
  spans,
});

export const outageSchema = z
  .object({ problem: z.string().nullable().describe('What holds work up now, or null.') })
  .meta({ id: 'Outage' });

const workerSchema = z.object({
  identity: z.string(),
  lastPolledAt: z.string().describe('Its last sign of life. It gives one every 3 s.'),
});

export const healthSchema = z
  .object({
    buckets: z.array(z.string()).describe('When each bucket starts.'),
    bucketSeconds: z.int(),
    agentKinds: z.array(z.string()).describe('Of the agents that worked in the window.'),
    storesSpans: z.boolean().describe('If not, nothing is known of attempts, or of the latency of rounds and turns.'),
    modelProblems: z.array(modelProblemSchema).describe('The latest first.'),
    objectives: z.array(objectiveSchema),
    judgeBacklog: z
      .object({ rounds: z.int(), oldestSeconds: z.number(), allowedSeconds: z.int() })
      .nullable()
      .describe('Null when the judge is off.'),
    failures: z.object({
      byModel: z.array(failureSeriesSchema).describe('Model calls, by purpose and model.'),
      byActivity: z.array(failureSeriesSchema),
      byAgent: z.array(failureSeriesSchema),
      byErrorClass: z.array(failureSeriesSchema),
    }),
    latency: z.object({
      round: latencySchema,
      model: latencySchema,
      turns: z.array(turnsSchema).describe('By agent and model: the 50 with the highest 95th percentile.'),
    }),
    priceProblem: z.string().nullable().describe('Why the price table cannot be used.'),
    spend: spendSchema.extend({ points: z.array(spendSchema), spans }).describe('The cost is an estimate.'),
    temporal: z.object({
      reachable: z.boolean(),
      problem: z.string().nullable(),
      workers: z.array(workerSchema),
      silentWorkers: z
        .array(workerSchema)
        .describe('Those that fell silent in the past hour, without stopping properly.'),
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
export type Outage = z.infer<typeof outageSchema>;
export type BrowserError = z.infer<typeof browserErrorSchema>;
