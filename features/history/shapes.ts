import { z } from 'zod';
import { cursorSchema, nextSchema, ordinalSchema, pageSize } from '../../service/shapes/paging.ts';
import { turnKeySchema } from '../../service/shapes/turn.ts';

const roundSchema = ordinalSchema.min(1).optional().describe("A round's workflow, instead of the incident's.");

export const historyQuerySchema = z.object({
  round: roundSchema,
  tasks: z.enum(['show', 'hide']).default('show').describe("Whether to list Temporal's own workflow tasks."),
  limit: pageSize(100, 1_000),
  cursor: cursorSchema,
});

export const rawEventQuerySchema = z.object({ round: roundSchema, runId: z.guid(), eventId: ordinalSchema });

const historyAttemptSchema = z.object({
  attempt: z.int(),
  at: z.string().nullable(),
  errorClass: z.string().nullable().describe('Null for the attempt that succeeded.'),
  detail: z.string(),
  traceId: z.string().nullable(),
  spanId: z.string().nullable(),
});

const historyEventSchema = z.object({
  runId: z.string(),
  eventId: z.int(),
  at: z.string(),
  type: z.string().describe("Temporal's name, such as ActivityTaskScheduled."),
  category: z.enum(['workflow', 'activity', 'signal', 'update', 'timer', 'round', 'task', 'other']),
  text: z.string().describe('What happened, in a sentence.'),
  failure: z.string().nullable(),
  attempts: z.array(historyAttemptSchema).describe('On the event that ends an activity: every attempt at it.'),
  round: z.int().nullable().describe('The round whose workflow this event is about.'),
  turn: turnKeySchema.nullable(),
});

const pendingSchema = z.object({
  category: z.enum(['activity', 'timer', 'round', 'task']),
  text: z.string(),
  since: z.string().nullable(),
  nextAttemptAt: z.string().nullable(),
  attempts: z.array(historyAttemptSchema).describe('Those that have failed so far.'),
  round: z.int().nullable(),
  turn: turnKeySchema.nullable(),
});

export const historyPageSchema = z
  .object({
    workflowId: z.string(),
    retained: z.boolean().describe('False once Temporal has none of this history.'),
    notice: z.string().nullable().describe('Says so when all or some of the history is gone.'),
    status: z.string().nullable().describe('Of the latest run, such as running or completed.'),
    pending: z.array(pendingSchema),
    events: z.array(historyEventSchema).describe('Oldest first, from run to run across continue-as-new.'),
    next: nextSchema,
  })
  .meta({ id: 'HistoryPage' });

export const rawEventSchema = z.record(z.string(), z.unknown());

export type HistoryQuery = z.infer<typeof historyQuerySchema>;
export type RawEventQuery = z.infer<typeof rawEventQuerySchema>;
export type TurnKey = z.infer<typeof turnKeySchema>;
export type HistoryAttempt = z.infer<typeof historyAttemptSchema>;
export type HistoryEvent = z.infer<typeof historyEventSchema>;
export type Pending = z.infer<typeof pendingSchema>;
export type HistoryPage = z.infer<typeof historyPageSchema>;
export type RawEvent = z.infer<typeof rawEventSchema>;
