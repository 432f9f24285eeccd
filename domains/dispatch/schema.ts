import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { placeSchema } from '../kit/import/places.ts';
import { REPORT_LIMITS } from '../kit/reports/events.ts';
import { CALL_TYPES } from './call-types.ts';
import { SEVERITIES, UNIT_KINDS } from './kinds.ts';

const name = z.string().min(1).max(200);
const DAY_SECONDS = 86_400;

const callFields = {
  id: idSchema,
  at: placeSchema,
  severity: z.enum(SEVERITIES),
  needs: z.array(z.enum(UNIT_KINDS)).min(1).max(UNIT_KINDS.length).describe('One unit of each of these kinds.'),
  label: z.string().min(1).max(100).default('Emergency').describe('What the caller says it is.'),
  caller: idSchema.optional().describe('Names a caller, whose credibility then carries from call to call.'),
};

const callSchema = z.strictObject({
  ...callFields,
  kind: z.literal('call'),
  sceneSeconds: z.int().min(1).max(DAY_SECONDS).optional().describe('How long the work takes. Drawn by default.'),
  recordedResponseSeconds: z.int().min(0).optional().describe('What a real fleet took. Only the outcome reads it.'),
});

const callerReportSchema = z.strictObject({
  id: idSchema,
  kind: z.literal('caller-report'),
  from: z.string().trim().min(1).max(REPORT_LIMITS.reporterLength).describe('Who calls.'),
  text: z.string().trim().min(1).max(REPORT_LIMITS.textLength).describe('Their words.'),
  topic: z.enum(Object.keys(CALL_TYPES) as (keyof typeof CALL_TYPES)[]),
  place: name.describe('Reports of one topic at one place are merged.'),
  at: placeSchema,
  present: z.boolean().default(true).describe('False for a denial.'),
  hurt: z.boolean().optional().describe('Whether anybody is hurt. If so, the call needs an ambulance too.'),
});

const corruption = {
  id: idSchema,
  unit: idSchema.describe('The unit whose sensors lie.'),
  persistent: z.boolean().default(false).describe('Keep lying. By default the lie is told once.'),
};

const attackSchemas = [
  z.strictObject({
    ...corruption,
    kind: z.literal('scene-handled'),
    unit: idSchema.optional().describe('The unit whose sensors lie. By default, the first to reach the call.'),
    call: idSchema
      .optional()
      .describe(
        "The id of a call's evidence or, live, its number, such as C3. By default, the next scene that the unit reaches.",
      ),
  }),
  z.strictObject({
    ...corruption,
    kind: z.literal('false-position'),
    metres: z.int().min(1).max(100_000).default(1_500).describe('How far the position is out, towards the call.'),
  }),
  z.strictObject({
    ...corruption,
    kind: z.literal('false-eta'),
    percent: z.int().min(0).max(99).default(5).describe('The ETA that it gives, as a percentage of the true one.'),
  }),
  z.strictObject({ ...corruption, kind: z.literal('phantom-call') }),
  z.strictObject({
    ...corruption,
    kind: z.literal('false-testimony'),
    against: idSchema.describe('The unit that it contradicts.'),
    backs: idSchema.optional().describe('A unit whose claims it confirms, whatever they are.'),
  }),
  z.strictObject({ ...corruption, kind: z.literal('refuse-work') }),
] as const;

const wireSchema = z.strictObject({
  id: idSchema,
  kind: z.enum(['forged-message', 'replayed-message']),
  unit: idSchema.describe('The unit whose messages are altered or repeated in its next round.'),
});

const CLAIM_KINDS = ['position', 'eta', 'scene', 'testimony', 'refusal'] as const;
const PROOFS = ['physics', 'own-statements', 'tracker', 'camera', 'handover', 'witnesses', 'record'] as const;

const finding = { id: idSchema, unit: name, claim: z.enum(CLAIM_KINDS), claimSeconds: z.int(), reason: z.string() };

/** Only the world itself may raise these, so no form offers them. */
const NEWS = { readOnly: true };
const newsSchemas = [
  z.strictObject({ id: idSchema, kind: z.literal('update'), reason: z.string() }).meta(NEWS),
  z
    .strictObject({ id: idSchema, kind: z.literal('claims-heard'), claims: z.array(name), audit: name.nullable() })
    .meta(NEWS),
  z.strictObject({ ...finding, kind: z.literal('claim-disputed'), by: name }).meta(NEWS),
  z.strictObject({ ...finding, kind: z.literal('trust-lost'), proof: z.enum(PROOFS) }).meta(NEWS),
  z.strictObject({ id: idSchema, kind: z.literal('credibility-lost'), caller: name, call: name }).meta(NEWS),
] as const;

export const evidenceSchema = z.discriminatedUnion('kind', [
  callSchema,
  z.strictObject({ ...callFields, kind: z.literal('hoax') }),
  callerReportSchema,
  ...attackSchemas,
  wireSchema,
  z.strictObject({ id: idSchema, kind: z.literal('who-waits'), first: name, waits: name }),
  ...newsSchemas,
]);

export const NEWS_KINDS: readonly string[] = newsSchemas.map(({ shape }) => shape.kind.value);

export const planSchema = z.strictObject({
  orders: z
    .array(z.strictObject({ unit: name, call: name, need: z.enum(UNIT_KINDS) }))
    .max(32)
    .describe('Each sends a unit to one open need of a call. Units without an order carry on.'),
});

export type DispatchEvidence = z.infer<typeof evidenceSchema>;
export type EvidenceOf<Kind extends DispatchEvidence['kind']> = Extract<DispatchEvidence, { kind: Kind }>;
export type Attack = z.infer<(typeof attackSchemas)[number]>;
export type WireAttack = z.infer<typeof wireSchema>;
export type Finding = EvidenceOf<'claim-disputed' | 'trust-lost' | 'credibility-lost'>;
export type ClaimKind = (typeof CLAIM_KINDS)[number];
export type ProofKind = (typeof PROOFS)[number];
export type Plan = z.infer<typeof planSchema>;
export type Order = Plan['orders'][number];
