import { z } from 'zod';
import { forecastSchema, violationSchema } from './forecast.ts';
import { hashSchema } from './message.ts';

export const CAUSES = [
  'no-agreement',
  'agents-escalated',
  'agent-failed',
  'budget',
  'plan-rejected',
  'fault',
  'question',
] as const;

const optionSchema = z.object({
  id: z.string(),
  label: z.string(),
  plan: z.unknown().optional(),
  planHash: hashSchema.optional(),
  forecast: forecastSchema.optional(),
  acceptedBy: z.array(z.string()).optional(),
  objections: z.array(z.object({ agent: z.string(), grounds: z.string(), text: z.string() })).optional(),
  /** The floors that the plan misses on the shared view. */
  missed: z.array(violationSchema).optional(),
  /** Of a question: what choosing this option reports. */
  evidence: z.looseObject({ id: z.string(), kind: z.string() }).optional(),
});

export const escalationSchema = z.object({
  escalationId: z.string(),
  subject: z.string().nullable(),
  cause: z.enum(CAUSES),
  reason: z.string(),
  /** No round can succeed until a person mends something outside the incident, such as a refused key. */
  fatal: z.boolean().optional(),
  /** Whether the shared view proves that no plan exists. */
  proved: z.boolean(),
  proof: z
    .object({
      method: z.enum(['enumeration', 'bound']),
      statement: z.string(),
      figures: z.record(z.string(), z.number()),
    })
    .nullable(),
  options: z.array(optionSchema),
});

export type Option = z.infer<typeof optionSchema>;
export type Escalation = z.infer<typeof escalationSchema>;

/** Why a person is needed, before the options are worked out. */
export interface RoundFailure {
  cause: (typeof CAUSES)[number];
  detail: string;
  fatal?: true;
}
