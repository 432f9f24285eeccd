import { z } from 'zod';
import { branchSchema } from '../../../service/shapes/forks.ts';

export const SEEDS_AT_MOST = 200;

export const diffQuerySchema = z.object({
  a: z.string().max(200),
  b: z.string().max(200),
  seeds: z.coerce
    .number()
    .int()
    .min(2)
    .max(SEEDS_AT_MOST)
    .optional()
    .describe('Also repeat both on this many paired seeds.'),
});

const stepSchema = z.object({ incidentId: z.string(), seq: z.int(), atSeconds: z.number(), text: z.string() });

const named = {
  name: z.string(),
  label: z.string(),
  unit: z.string().optional(),
  better: z.enum(['lower', 'higher']).nullable(),
};

export const diffSchema = z
  .object({
    a: branchSchema,
    b: branchSchema,
    partsAfter: z
      .object({ incidentId: z.string(), seq: z.int() })
      .nullable()
      .describe('The last entry that both have in their past. Null if they are unrelated.'),
    firstDifference: z
      .object({ a: stepSchema.nullable(), b: stepSchema.nullable() })
      .nullable()
      .describe('The first evidence or plan that one has and the other has not. Null if their courses are the same.'),
    endSeconds: z.number().describe('The later of their simulated times.'),
    figures: z
      .array(z.object({ ...named, a: z.number().nullable(), b: z.number().nullable() }))
      .describe('Of their outcomes. Null for one that has not closed.'),
    repeats: z
      .object({
        seeds: z.int(),
        standIns: z
          .int()
          .describe(
            "The runs in which a person's decision did not fit, and nothing new was ordered or a question's first option was taken.",
          ),
        figures: z
          .array(
            z.object({
              ...named,
              a: z.number(),
              b: z.number(),
              difference: z.object({ value: z.number(), low: z.number().nullable(), high: z.number().nullable() }),
            }),
          )
          .describe('The means, and b less a with its 95% interval.'),
      })
      .nullable(),
  })
  .meta({ id: 'Diff' });

export const timeQuerySchema = z.object({ atSeconds: z.coerce.number().min(0).max(1e9).describe('Simulated time.') });

export const worldAtTimeSchema = z.object({
  incidentId: z.string().describe('The incident or, before a fork began, its parent.'),
  seq: z.int().describe('Its last entry by then.'),
  timeSeconds: z.number().describe('Of what is shown.'),
  picture: z.unknown().describe('As in the state. Null for a role that reads no secrets.'),
});

export type WorldAtTime = z.infer<typeof worldAtTimeSchema>;
export type DiffQuery = z.infer<typeof diffQuerySchema>;
export type Diff = z.infer<typeof diffSchema>;
export type CourseStep = z.infer<typeof stepSchema>;
