import { z } from 'zod';
import { LIMITS } from '../../protocol/limits.ts';
import {
  AGENT_KINDS,
  idSchema,
  personSchema,
  remoteChoiceSchema,
  seedSchema,
  standingInstructionSchema,
} from '../../protocol/scenario.ts';

export const reasonSchema = z.string().trim().min(1).max(LIMITS.textLength);

const uploadSchema = z.strictObject({ name: z.string().min(1).max(255), text: z.string() });

export const speedSchema = z
  .number()
  .min(0)
  .max(LIMITS.fastestSpeed)
  .refine((speed) => speed === 0 || speed >= LIMITS.slowestSpeed, `give 0, or ${LIMITS.slowestSpeed} or more`)
  .describe('Simulated seconds a real second. At 0 the clock stands still.');

export const startBodySchema = z.strictObject({
  id: idSchema,
  scenario: z
    .union([z.string().max(200), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A preset's name, or a whole scenario. Give this or `file`."),
  file: uploadSchema.optional().describe('An uploaded YAML or JSON scenario. The name is used only in error messages.'),
  attachments: z
    .array(uploadSchema)
    .max(16)
    .optional()
    .describe('The files that the scenario names, such as its streets or its world.'),
  seed: seedSchema.optional(),
  agents: z.enum(AGENT_KINDS).optional(),
  remote: z
    .record(idSchema, remoteChoiceSchema)
    .optional()
    .describe('By the id of an agent, the registered remote agent that takes its seat, whatever the scenario says.'),
  people: z
    .record(idSchema, personSchema)
    .optional()
    .describe('By the id of an agent, the name of the person who takes its seat, whatever the scenario says.'),
  unanswered: standingInstructionSchema.optional().describe("A standing instruction, in place of the scenario's."),
  paceMs: z.int().min(0).max(LIMITS.paceMs).optional(),
  speed: speedSchema
    .optional()
    .describe('Simulated seconds a real second. Without it, time jumps to the next evidence.'),
  keepOpen: z.boolean().optional().describe('Wait for outside evidence after the script ends.'),
});

export const evidenceBodySchema = z
  .looseObject({ id: idSchema, kind: z.string() })
  .describe("The other fields are those of the domain's `evidenceSchema` in the catalogue.");

export const decisionBodySchema = z.strictObject({
  id: idSchema,
  escalationId: z.string().max(100),
  stateVersion: z.int().describe('The state version that the person saw.'),
  choice: z.string().max(200),
  reason: reasonSchema,
});

export const controlBodySchema = z.strictObject({ id: idSchema.optional() });

export const clockBodySchema = z.strictObject({ id: idSchema, speed: speedSchema });

export const advanceBodySchema = z.strictObject({
  id: idSchema,
  seconds: z.number().positive().max(LIMITS.advanceSeconds).describe('Of simulated time.'),
});

export const receiptSchema = z.object({ id: z.string() }).meta({ id: 'Receipt' });

export const RENEGOTIATIONS_PER_REQUEST = 100;

export const renegotiationBodySchema = z.strictObject({
  id: idSchema,
  reason: reasonSchema,
  incidents: z.array(idSchema).max(RENEGOTIATIONS_PER_REQUEST).optional().describe('Without it, all that wait.'),
});

export const renegotiationSchema = z.object({
  sent: z.array(z.string()),
  skipped: z.array(z.object({ incidentId: z.string(), reason: z.string() })),
  more: z.boolean().describe('More incidents wait than one request takes. Send another, with a new id.'),
});

export type StartBody = z.infer<typeof startBodySchema>;
export type EvidenceBody = z.infer<typeof evidenceBodySchema>;
export type DecisionBody = z.infer<typeof decisionBodySchema>;
export type ControlBody = z.infer<typeof controlBodySchema>;
export type ClockBody = z.infer<typeof clockBodySchema>;
export type AdvanceBody = z.infer<typeof advanceBodySchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type RenegotiationBody = z.infer<typeof renegotiationBodySchema>;
export type Renegotiation = z.infer<typeof renegotiationSchema>;
