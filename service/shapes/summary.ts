import { z } from 'zod';
import { escalationSchema } from '../../protocol/escalation.ts';
import { forkedFromSchema } from '../../protocol/fork/shape.ts';
import { STATUSES } from '../../protocol/record/head.ts';
import { deadlineSchema } from '../../protocol/standing-instruction.ts';
import { heldSeatSchema } from './seats.ts';

const tokensSchema = z.int().nullable().describe("Null if a model's server reported no usage for a call.");

export const usageSchema = z.object({
  modelCalls: z.int(),
  inputTokens: tokensSchema,
  outputTokens: tokensSchema,
  callsWithoutUsage: z.int().optional().describe('How many such calls there were, if any.'),
});

export const roundSummarySchema = z.object({
  round: z.int(),
  stateVersion: z.int(),
  outcome: z.enum(['committed', 'voided', 'escalated']).nullable(),
  exchanges: z.int(),
});

export const openEscalationSchema = escalationSchema
  .omit({ escalationId: true })
  .extend({ id: z.string(), stateVersion: z.int(), unanswered: deadlineSchema.nullable() })
  .meta({ id: 'Escalation' });

/** What every view of an incident starts with. */
export const standingSchema = z.object({
  id: z.string(),
  domain: z.string(),
  name: z.string(),
  forkedFrom: forkedFromSchema.nullable().describe('Null unless it is a fork, and so only a what-if.'),
  status: z.enum(STATUSES),
  stateVersion: z.int(),
  seq: z.int().describe('The last entry that this takes in.'),
  paused: z.boolean(),
  stuck: z.boolean().describe('Evidence overtakes every plan, even that of a protected round.'),
});

export const waitingSchema = z
  .string()
  .nullable()
  .describe('Why work that is due is not being done, such as the lack of a worker. It goes on once that is mended.');

export const clockFields = {
  timeSeconds: z.number().describe('Simulated time.'),
  speed: z.number().nullable().describe('Of the clock, in simulated seconds a real second. Null if there is none.'),
};

export const summarySchema = standingSchema
  .extend({
    ...clockFields,
    waiting: waitingSchema,
    seats: z.array(heldSeatSchema).describe('Those that people hold.'),
    rounds: z.array(roundSummarySchema),
    plan: z.unknown().describe('The plan in force, or null.'),
    escalations: z.array(openEscalationSchema),
    outcome: z.record(z.string(), z.unknown()).nullable().describe('Null until the incident closes.'),
    usage: usageSchema,
  })
  .meta({ id: 'Summary' });

export type Standing = z.infer<typeof standingSchema>;
export type RoundSummary = z.infer<typeof roundSummarySchema>;
export type OpenEscalation = z.infer<typeof openEscalationSchema>;
export type Summary = z.infer<typeof summarySchema>;
