import { z } from 'zod';
import { measureSchema } from '../../domains/kit/measures.ts';
import { forecastSchema } from '../../protocol/forecast.ts';
import { hashSchema } from '../../protocol/message.ts';
import { entryDataSchemas } from '../../protocol/record/entry.ts';
import { boardSchema, evidenceLinkSchema } from './board.ts';
import { ordinalSchema } from './paging.ts';
import { reportFeedSchema, taskBoardSchema } from './reports.ts';
import { clockFields, openEscalationSchema, standingSchema, summarySchema } from './summary.ts';

export const stateQuerySchema = z.object({
  seq: ordinalSchema.min(1).optional().describe('Without it, the end of the record.'),
  plan: hashSchema.optional().describe('The proposal or option to picture, instead of the plan in force.'),
});

const stanceSchema = z.object({
  kind: z.enum(['accepts', 'objects', 'prefers-another', 'escalated', 'failed', 'undecided', 'advises', 'absent']),
  text: z.string().describe('In a sentence.'),
  seq: z.int().nullable().describe('The entry that shows it.'),
});

const agentCardSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.string(),
  objective: z.string(),
  observations: z.array(z.object({ id: z.string(), text: z.string(), disclosed: z.boolean() })),
  stance: stanceSchema.describe('Towards the leading plan.'),
});

const planDecisionSchema = z.object({
  by: z.string(),
  reason: z.string(),
  standing: z.boolean().describe('Nobody answered, and it was the instruction that this person had left.'),
  seq: z.int(),
  notAgreed: z
    .array(
      z.object({ agent: z.string(), belowFloor: z.boolean().describe('The plan is known to miss one of its floors.') }),
    )
    .describe('The voters that had not accepted the plan.'),
});

export const incidentStateSchema = standingSchema.extend({
  lastSeq: z.int().describe('The end of the record.'),
  at: z.string().describe('When entry `seq` was written.'),
  ...clockFields,
  endSeconds: z.number().describe('When the world ends, as far as can be told now. 0 if it has no time.'),
  seed: z.int(),
  description: z.string().nullable(),
  keepOpen: z.boolean(),
  headline: z.string().describe('Where things stand, in a sentence.'),
  plan: entryDataSchemas['plan.committed']
    .extend({
      basis: z.enum([...entryDataSchemas['plan.committed'].shape.basis.options, 'inherited']),
      stateVersion: z.int(),
      round: z.int().nullable(),
    })
    .nullable()
    .describe('The plan in force.'),
  decision: planDecisionSchema.nullable().describe('Who chose the plan in force. Null if the agents agreed on it.'),
  roundCount: z.int(),
  rounds: z.array(boardSchema).describe('The latest three, oldest first.'),
  leadingPlanHash: z.string().nullable().describe('The plan with most acceptances at this state version.'),
  blockers: z.array(stanceSchema.extend({ agent: z.string() })).describe('The voters that hold it up, and why.'),
  agents: z.array(agentCardSchema),
  escalations: z.array(openEscalationSchema),
  queuedEvidence: z.array(evidenceLinkSchema).describe('Held back until the protected round ends.'),
  reports: reportFeedSchema,
  tasks: taskBoardSchema,
  outcome: summarySchema.shape.outcome,
  measures: z.array(measureSchema).describe('The names and units of figures, with those that matter most first.'),
  picture: z.unknown().describe("The domain's own drawing data or, if it has none, `{ world, sharedView }`."),
  picturedPlanHash: z
    .string()
    .nullable()
    .describe('The plan asked for, or else that in force, or else the leading one.'),
  picturedPlan: z.object({ summary: z.string(), forecast: forecastSchema }).nullable(),
});

export type { Measure } from '../../domains/kit/measures.ts';
export type StateQuery = z.infer<typeof stateQuerySchema>;
export type PlanDecision = z.infer<typeof planDecisionSchema>;
export type Stance = z.infer<typeof stanceSchema>;
export type AgentCard = z.infer<typeof agentCardSchema>;
export type StateAtEntry = z.infer<typeof incidentStateSchema>;
