import { z } from 'zod';
import { REPORT_LIMITS, reportedEventSchema } from '../../domains/kit/reports/events.ts';
import { taskSchema } from '../../domains/kit/tasks.ts';
import { idSchema } from '../../protocol/scenario.ts';

const name = z.string().min(1).max(300);
const termSchema = z.object({ id: z.string(), label: z.string() });

export const reportFormSchema = z.object({
  topics: z.array(termSchema),
  places: z.array(termSchema),
  textLength: z.int().describe('The most characters that a report may have.'),
  speech: z
    .object({ audioBytes: z.int().describe('The largest recording.'), service: z.string().describe('Who is sent it.') })
    .nullable()
    .describe('Null unless this server has a speech endpoint, or a key for Deepgram.'),
});

export const wordsBodySchema = z.strictObject({
  text: z
    .string()
    .trim()
    .min(1)
    .max(REPORT_LIMITS.textLength)
    .describe('Typed, or a transcript that the person has confirmed.'),
  topic: name.optional().describe('Read from the words by default.'),
  place: name.optional().describe('Read from the words by default.'),
  present: z.boolean().optional().describe('False for a denial. Read from the words by default.'),
});

export const reportBodySchema = wordsBodySchema.extend({
  id: idSchema,
  hurt: z.boolean().optional().describe('Whether anybody is hurt.'),
  reporter: z
    .string()
    .trim()
    .min(1)
    .max(REPORT_LIMITS.reporterLength)
    .optional()
    .describe("Whose words they are. The token's name by default."),
});

export const readingSchema = z.object({
  topic: z.string().nullable(),
  place: z.string().nullable(),
  present: z.boolean().nullable().describe('Null if the words do not say plainly whether it is so now.'),
  problem: z.string().nullable().describe('Why it cannot be taken as it is.'),
});

export const transcriptSchema = z.object({ text: z.string(), confidence: z.number().nullable() });

export const reportFeedSchema = z
  .array(reportedEventSchema.extend({ title: z.string() }))
  .nullable()
  .describe('Reports merged into events, oldest first. Null if the domain takes none.');

export const taskBoardSchema = z
  .array(taskSchema)
  .nullable()
  .describe('In the order of work. Null if the domain has none.');

export type ReportForm = z.infer<typeof reportFormSchema>;
export type WordsBody = z.infer<typeof wordsBodySchema>;
export type ReportBody = z.infer<typeof reportBodySchema>;
export type ReportReading = z.infer<typeof readingSchema>;
export type Transcript = z.infer<typeof transcriptSchema>;
export type FeedEvent = NonNullable<z.infer<typeof reportFeedSchema>>[number];
export type { Task, TaskUpdate } from '../../domains/kit/tasks.ts';
