import { z } from 'zod';
import { SEVERITIES } from './kinds.ts';
import type { Outcome } from './outcome.ts';
import type { CallFate } from './picture-types.ts';

const fateSchema: z.ZodType<CallFate> = z.object({
  evidenceId: z.string(),
  label: z.string(),
  severity: z.enum(SEVERITIES),
  receivedSeconds: z.int(),
  fate: z.enum(['open', 'served', 'abandoned']).describe('An abandoned call was closed with work undone.'),
  firstSeconds: z.int().nullable().describe('Until the first unit began work.'),
  allSeconds: z.int().nullable().describe('Until every unit that it needs had begun.'),
  recordedSeconds: z.int().nullable().describe('What a real fleet took to its first arrival, for an imported call.'),
});

const scoreSchema = z.object({
  outcome: z
    .record(z.string(), z.unknown())
    .describe("As in an incident's summary.") as z.ZodType as z.ZodType<Outcome>,
  calls: z.array(fateSchema).describe('The real calls so far.'),
});

export const scoreboardSchema = z
  .object({
    seq: z.int(),
    seconds: z.number().describe('The simulated time to which both are measured.'),
    fleet: scoreSchema.describe('This incident.'),
    dispatcher: scoreSchema.describe('One dispatcher who believes every report, on the same seed and evidence.'),
  })
  .meta({ id: 'Scoreboard' });

export type FleetScore = z.infer<typeof scoreSchema>;
export type Scoreboard = z.infer<typeof scoreboardSchema>;
