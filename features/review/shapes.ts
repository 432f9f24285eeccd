import { z } from 'zod';
import { ordinalSchema } from '../../service/shapes/paging.ts';

export const statementSchema = z.object({
  text: z.string(),
  entries: z.array(z.int()).min(1).describe('The seq of each entry that it rests on.'),
});

export const briefingQuerySchema = z.object({ seq: ordinalSchema.optional().describe('The last entry by default.') });

export const briefingSchema = z.object({
  seq: z.int().describe('The entry at which it stands.'),
  stateVersion: z.int(),
  sections: z.array(z.object({ title: z.string(), statements: z.array(statementSchema) })),
});

export type BriefingStatement = z.infer<typeof statementSchema>;
export type Briefing = z.infer<typeof briefingSchema>;
