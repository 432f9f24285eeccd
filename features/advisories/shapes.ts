import { z } from 'zod';
import { topicSchema } from '../../domains/kit/notice.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { hashSchema } from '../../protocol/message.ts';
import { idSchema } from '../../protocol/scenario.ts';
import { ordinalSchema, pageSize } from '../../service/shapes/paging.ts';
import { scoreSchema } from '../evaluation/score.ts';
import { advisoryTextSchema } from './entries.ts';

const revisionSchema = z.object({
  seq: z.int(),
  by: z.string(),
  kind: z.string().describe('The kind of agent, or "person".'),
  text: z.string(),
  textHash: hashSchema,
  policy: z.string(),
  judge: z.string(),
  scores: z.array(scoreSchema),
  unread: z.literal(true).optional().describe('No judge read the words, so what passed did so without them.'),
  noticeSeq: z
    .int()
    .optional()
    .describe('The entry whose notice it was judged against, if not that of the first draft.'),
  overruled: z
    .object({ seq: z.int(), at: z.string(), by: z.string(), reason: z.string() })
    .optional()
    .describe('A person let this text go forward, though it was held.'),
});

export const advisorySchema = z
  .object({
    incidentId: z.string(),
    incidentName: z.string(),
    id: z.string(),
    audience: z.string(),
    topic: topicSchema,
    stateVersion: z.int(),
    status: z.enum(['redrafting', 'held', 'pending', 'stale', 'approved', 'rejected']),
    reason: z.string().nullable().describe('Why it was held or rejected. An overrule leaves this as it was.'),
    revisions: z.array(revisionSchema).describe('Every draft and edit. The last is its text.'),
    last: z.object({ seq: z.int(), at: z.string(), by: z.string().nullable() }).describe('Its latest entry.'),
  })
  .meta({ id: 'Advisory' });

export const advisoryQuerySchema = z.object({
  incident: z.string().max(LIMITS.idLength).optional(),
  seq: ordinalSchema.min(1).optional().describe('With `incident`: as they stood at this entry.'),
  open: z.stringbool().optional().describe('Only those that wait for a person, or only the others.'),
  limit: pageSize(50, 500),
});

export const advisoryListSchema = z.object({
  advisories: z.array(advisorySchema).describe('Latest change first.'),
  more: z.boolean(),
});

export const advisoryUpdateSchema = z.object({
  seq: z.int().describe('The entry at which it stands.'),
  news: z.array(z.string()).describe("The facts that the advisory's own notice did not have."),
  text: z
    .string()
    .nullable()
    .describe('What the rules would draft now. Null if nothing has changed, or is left to tell.'),
});

const seen = {
  id: idSchema,
  stateVersion: z.int().describe('The state version that the person saw.'),
  textHash: hashSchema.nullable().describe('The hash of the text that the person saw, or null if it has none.'),
};

const reason = z.string().trim().min(1).max(LIMITS.textLength);

export const advisoryActionSchema = z.discriminatedUnion('action', [
  z.strictObject({
    ...seen,
    action: z.literal('approve'),
    unscored: z.array(z.string().max(64)).max(20).default([]).describe('The unscored criteria, checked by the person.'),
  }),
  z.strictObject({
    ...seen,
    action: z.literal('edit'),
    text: advisoryTextSchema,
    noticeSeq: z.int().min(1).optional().describe('The `seq` of an update, to have the text judged against that.'),
  }),
  z.strictObject({ ...seen, action: z.literal('overrule'), reason }),
  z.strictObject({ ...seen, action: z.literal('reject'), reason }),
]);

export type Advisory = z.infer<typeof advisorySchema>;
export type AdvisoryRevision = z.infer<typeof revisionSchema>;
export type AdvisoryQuery = z.infer<typeof advisoryQuerySchema>;
export type AdvisoryUpdate = z.infer<typeof advisoryUpdateSchema>;
export type AdvisoryList = z.infer<typeof advisoryListSchema>;
export type AdvisoryAction = z.infer<typeof advisoryActionSchema>;

/** Part of an incident's state. */
export const audiencesSchema = z.object({
  audiences: z.array(z.string()).describe('Those for whom advisories are drafted.'),
});

export type Audiences = z.infer<typeof audiencesSchema>;
