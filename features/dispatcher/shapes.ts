import { z } from 'zod';
import { REPORT_LIMITS } from '../../domains/kit/reports/events.ts';
import { taskUpdateSchema } from '../../domains/kit/tasks.ts';
import { CONTROLS } from '../../protocol/request.ts';
import { idSchema } from '../../protocol/scenario.ts';
import { reportBodySchema } from '../../service/shapes/reports.ts';
import { advanceBodySchema, decisionBodySchema, speedSchema } from '../../service/shapes/writes.ts';

export const MOST_CHOICES = 12;
export const MOST_FURTHER_REPORTS = 4;

const name = z.string().min(1).max(300);
const words = z.string().max(REPORT_LIMITS.textLength);

const awaitedSchema = z.enum([
  'topic',
  'place',
  'present',
  'hurt',
  'speed',
  'seconds',
  'option',
  'reason',
  'task',
  'status',
  'note',
  'confirmation',
  'correction',
]);

const claimSchema = z.strictObject({
  topic: name.nullable(),
  place: name.nullable(),
  present: z.boolean().nullable(),
});

const reportSchema = claimSchema.extend({
  kind: z.literal('report'),
  hurt: z.enum(['yes', 'no', 'unknown']).nullable(),
  text: words.describe("The caller's words so far."),
  further: z
    .array(claimSchema)
    .max(MOST_FURTHER_REPORTS)
    .describe('What else they spoke of. Each is read back in its turn.'),
});

const commandSchemas = [
  z.strictObject({ kind: z.enum(CONTROLS) }),
  z.strictObject({ kind: z.literal('clock'), speed: speedSchema.nullable() }),
  z.strictObject({ kind: z.literal('advance'), seconds: advanceBodySchema.shape.seconds.nullable() }),
  z.strictObject({
    kind: z.literal('decide'),
    option: decisionBodySchema.pick({ escalationId: true, stateVersion: true, choice: true }).nullable(),
    reason: words.min(1).nullable(),
  }),
  z.strictObject({
    kind: z.literal('task'),
    task: taskUpdateSchema.shape.task.nullable(),
    status: taskUpdateSchema.shape.status.nullable(),
    note: words.min(1).nullable(),
  }),
] as const;

const draftSchema = z.strictObject({
  id: idSchema.describe('That of the write which it will become, so that to agree twice does it once.'),
  awaits: awaitedSchema,
  request: z
    .discriminatedUnion('kind', [reportSchema, ...commandSchemas])
    .describe('What is understood. Null is not known yet.'),
});

export const turnBodySchema = reportBodySchema.pick({ id: true, text: true, reporter: true }).extend({
  draft: draftSchema.nullish().describe('From the last reply. Without it, a conversation begins.'),
});

export const turnReplySchema = z.object({
  say: z.string().describe("The dispatcher's words."),
  choices: z.array(z.string()).describe('Answers that would do, to offer as buttons. Any other words may be said.'),
  draft: draftSchema.nullable().describe('Send it back with the answer. Null once nothing is open.'),
  done: z
    .object({ id: z.string(), kind: z.string() })
    .nullable()
    .describe('The write that this turn made, which only agreement to a read-back does.'),
  readBy: z.enum(['rules', 'local', 'claude', 'openai']).describe('The model that helped with this turn, if any did.'),
});

export type Awaits = z.infer<typeof awaitedSchema>;
export type DraftReport = z.infer<typeof reportSchema>;
export type DraftCommand = z.infer<(typeof commandSchemas)[number]>;
export type Draft = z.infer<typeof draftSchema>;
export type TurnBody = z.infer<typeof turnBodySchema>;
export type TurnReply = z.infer<typeof turnReplySchema>;
