import { z } from 'zod';
import { deadlineSchema } from '../../protocol/standing-instruction.ts';
import { cursorSchema, nextSchema, pageSize } from './paging.ts';
import { standingSchema, waitingSchema } from './summary.ts';

/** Most pressing first. `retrying` is negotiating, with an agent's step failed and about to be tried again. */
export const NEEDS = ['waiting', 'retrying', 'negotiating', 'agreed', 'closed'] as const;

const needSchema = z.enum(NEEDS);

export const listQuerySchema = z.object({
  need: needSchema.optional(),
  limit: pageSize(20, 200),
  cursor: cursorSchema,
});

const incidentRowSchema = standingSchema.extend({
  need: needSchema,
  waiting: waitingSchema,
  round: z.int().describe('The latest round, or 0.'),
  agentKinds: z.array(z.string()),
  openedAt: z.string(),
  updatedAt: z.string(),
});

export const incidentListSchema = z
  .object({
    incidents: z.array(incidentRowSchema).describe('By need, and then newest first.'),
    counts: z.object({
      waiting: z.int(),
      retrying: z.int(),
      negotiating: z.int(),
      agreed: z.int(),
      closed: z.int(),
    }),
    next: nextSchema,
  })
  .meta({ id: 'IncidentList' });

const callSchema = z.object({
  incidentId: z.string(),
  name: z.string(),
  escalationId: z.string(),
  subject: z.string().nullable(),
  cause: z.string(),
  reason: z.string(),
  stateVersion: z.int(),
  raisedAt: z.string(),
  unanswered: deadlineSchema.nullable(),
});

export const attentionSchema = z
  .object({
    waiting: z.int().describe('How many incidents wait for a person.'),
    calls: z.array(callSchema).describe('The open escalations of the 50 of them that changed last.'),
  })
  .meta({ id: 'Attention' });

export const searchQuerySchema = z.object({ q: z.string().trim().min(1).max(300) });

const matchSchema = z.object({
  kind: z.enum(['incident', 'workflow', 'evidence', 'plan', 'trace', 'span', 'advisory']),
  id: z.string().describe('The whole id or hash that matched.'),
  label: z.string(),
  incidentId: z.string().nullable(),
  seq: z
    .int()
    .optional()
    .describe('The entry of the evidence, the first that names the plan, or the latest of the advisory.'),
  round: z.int().optional(),
  traceId: z.string().optional(),
  forkedFrom: z.string().optional().describe('If its incident is a fork, the id of the parent.'),
});

export const matchesSchema = z.object({ matches: z.array(matchSchema) });

export type Need = z.infer<typeof needSchema>;
export type ListQuery = z.infer<typeof listQuerySchema>;
export type IncidentRow = z.infer<typeof incidentRowSchema>;
export type IncidentList = z.infer<typeof incidentListSchema>;
export type Call = z.infer<typeof callSchema>;
export type Attention = z.infer<typeof attentionSchema>;
export type Match = z.infer<typeof matchSchema>;
export type Matches = z.infer<typeof matchesSchema>;
