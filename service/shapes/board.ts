import { z } from 'zod';
import { forecastSchema, violationSchema } from '../../protocol/forecast.ts';
import { ordinalSchema, pageSize } from './paging.ts';
import { roundSummarySchema } from './summary.ts';

export const evidenceLinkSchema = z.object({ id: z.string(), seq: z.int(), summary: z.string() });

const cellSchema = z.object({
  agent: z.string(),
  /** `lapsed` is an acceptance lost to a failed turn, and `voided` one lost when the round was voided. */
  stance: z.enum(['proposed', 'accepted', 'challenged', 'withdrawn', 'lapsed', 'voided']),
  seq: z.int().describe('The message or failed turn that this rests on.'),
  exchange: z.int(),
  text: z.string(),
});

const proposalSchema = z.object({
  planHash: z.string(),
  plan: z.unknown(),
  summary: z.string(),
  proposedBy: z.string(),
  proposers: z.array(z.object({ agent: z.string(), exchange: z.int() })).describe('All who proposed it, and when.'),
  seq: z.int(),
  forecast: forecastSchema.describe('All plans of a round are forecast on the shared view after its last exchange.'),
  missed: z.array(violationSchema).describe('Why the gate would reject it.'),
  committed: z.boolean(),
  cells: z.array(cellSchema).describe('One for each agent that has said anything of this plan.'),
});

/** One round's part of the agents-by-plans grid. */
export const boardSchema = roundSummarySchema
  .extend({
    startSeq: z.int(),
    endSeq: z.int().nullable(),
    reason: z.string().nullable().describe('Why it was voided or escalated.'),
    rule: z.string().describe('In words.'),
    voters: z.array(z.string()),
    protected: z.boolean(),
    voidedBy: evidenceLinkSchema.nullable(),
    proposals: z.array(proposalSchema),
  })
  .meta({ id: 'Board' });

export const boardQuerySchema = z.object({
  seq: ordinalSchema.min(1).optional().describe('As it stood at this entry.'),
  before: ordinalSchema.optional().describe('Only rounds with a smaller number.'),
  limit: pageSize(5, 20),
});

export const boardPageSchema = z.object({
  boards: z.array(boardSchema).describe('Oldest first.'),
  next: z.int().nullable().describe('Pass it as `before` for earlier rounds.'),
});

export type EvidenceLink = z.infer<typeof evidenceLinkSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type Board = z.infer<typeof boardSchema>;
export type BoardQuery = z.infer<typeof boardQuerySchema>;
export type BoardPage = z.infer<typeof boardPageSchema>;
