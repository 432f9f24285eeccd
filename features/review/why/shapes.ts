import { z } from 'zod';
import { ordinalSchema, pageSize } from '../../../service/shapes/paging.ts';
import { statementSchema } from '../shapes.ts';

const statements = (text: string): z.ZodArray<typeof statementSchema> => z.array(statementSchema).describe(text);

export const explanationSchema = z
  .object({
    seq: z.int().describe('The entry that commits the plan.'),
    stateVersion: z.int(),
    timeSeconds: z.number(),
    planHash: z.string(),
    summary: z.string(),
    consent: statementSchema.describe('Who agreed to it or chose it.'),
    evidence: statements('What moved the state since the plan before.'),
    lost: statements('The other plans that were on the table, and why each lost.'),
    concessions: statements('What each voter gave up, against the plan that it first put forward.'),
    disclosures: statements('What was disclosed, and which plans that ruled out.'),
    figures: z
      .array(
        z.object({
          label: z.string(),
          unit: z.string().optional(),
          forecast: z.number(),
          realised: z.number().nullable(),
        }),
      )
      .describe('`realised` is null until the incident closes, or if the outcome has no such figure or is withheld.'),
    replacedAt: z.int().nullable().describe('The next commit. The outcome then comes of later plans too.'),
  })
  .meta({ id: 'Explanation' });

export const explanationQuerySchema = z.object({
  seq: ordinalSchema.min(1).optional().describe('As it stood at this entry.'),
  before: ordinalSchema.optional().describe('Only commits with a smaller seq.'),
  limit: pageSize(5, 20),
});

export const explanationPageSchema = z.object({
  explanations: z.array(explanationSchema).describe('Latest first.'),
  next: z.int().nullable().describe('Pass it as `before` for earlier ones.'),
});

export type Explanation = z.infer<typeof explanationSchema>;
export type ExplanationQuery = z.infer<typeof explanationQuerySchema>;
export type ExplanationPage = z.infer<typeof explanationPageSchema>;
