import { z } from 'zod';
import { CAUSES, escalationSchema } from '../escalation.ts';
import { forecastSchema, violationSchema } from '../forecast.ts';
import { forkedFromSchema, forkSchema } from '../fork/shape.ts';
import { DROP_REASONS, envelopeSchema, hashSchema } from '../message.ts';
import { PROTOCOL_VERSION, RECORD_FORMAT } from './versions.ts';
import type { Writer } from './writer.ts';

export const publicKeySchema = z.string().regex(/^[\w-]{43}$/, 'expected 32 bytes in base64url');

export const ruleSchema = z.union([
  z.enum(['unanimous', 'supermajority']),
  z.object({ atLeast: z.int(), including: z.array(z.string()) }),
]);

const evidenceFields = {
  evidence: z.looseObject({ id: z.string(), kind: z.string() }),
  source: z.enum(['script', 'person', 'system', 'fork']),
  by: z.string().optional(),
  summary: z.string(),
};

const withReason = z.object({ ...evidenceFields, reason: z.string() });
const control = z.object({ requestId: z.string(), by: z.string() });

/** The `data` of each type of entry that the kernel writes. */
export const entryDataSchemas = {
  'incident.opened': z.object({
    format: z.literal(RECORD_FORMAT),
    protocolVersion: z.literal(1).or(z.literal(PROTOCOL_VERSION)),
    incidentId: z.string(),
    domain: z.string(),
    domainVersion: z.string(),
    scenario: z.unknown(),
    seed: z.int(),
    /** Of its clock, in simulated seconds a real second. */
    speed: z.number().optional(),
    agents: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        objective: z.string(),
        kind: z.string(),
        publicKey: publicKeySchema,
        /** Of a remote agent: the name under which it was registered. */
        remote: z.string().optional(),
        /** Of a person's seat: the name of the token that may act in it. */
        person: z.string().optional(),
        /** The service signs what that person sends. So the signature is its word that they did, and not their own. */
        keyHeldBy: z.literal('service').optional(),
      }),
    ),
    serviceKey: publicKeySchema,
    /** A fork has both. */
    forkedFrom: forkedFromSchema.optional(),
    fork: forkSchema.optional(),
    by: z.string(),
  }),
  'incident.paused': control,
  'incident.stepped': control,
  'incident.resumed': control,
  'incident.closing': control,
  'incident.closed': z.object({ outcome: z.record(z.string(), z.unknown()).nullable() }),
  'clock.set': control.extend({ speed: z.number() }),
  /** Only the request. Each move that it leads to is a `time.advanced`. */
  'clock.advanced': control.extend({ seconds: z.number() }),
  'time.advanced': z.object({ toSeconds: z.number() }),

  'state.bumped': z.object({
    ...evidenceFields,
    /** The evidence is that the simulator has changed, to this version. */
    domainVersion: z.string().optional(),
  }),
  'evidence.noted': withReason,
  'evidence.rejected': withReason,
  'evidence.queued': withReason,

  'round.started': z.object({
    voters: z.array(z.object({ id: z.string(), weight: z.number() })),
    rule: ruleSchema,
    advisers: z.array(z.string()),
    maxExchanges: z.int(),
    protected: z.boolean(),
    /** Absent in a round of version 1, whose turns were admitted one after another, and whose first proposal won a tie. */
    protocolVersion: z.literal(PROTOCOL_VERSION).optional(),
  }),
  'round.skipped': z.object({}),
  'round.ended': z.object({
    outcome: z.enum(['committed', 'voided', 'escalated']),
    exchanges: z.int(),
    reason: z.string().optional(),
    /** A protected round agreed on a plan that the queued evidence had already overtaken. */
    stuck: z.boolean().optional(),
    /** It was voided because its workflow was lost. It counts for nothing, and the next round takes its place. */
    interrupted: z.boolean().optional(),
    /** Of an escalated round, as in the escalation that follows. */
    cause: z.enum(CAUSES).optional(),
    fatal: z.boolean().optional(),
  }),
  message: z.object({
    envelope: envelopeSchema,
    signature: z.string(),
    /** Of a proposal or a challenge: on the shared view, with what the message cites. */
    forecast: forecastSchema.optional(),
    summary: z.string().optional(),
    /** The observations that this message was the first to cite. */
    disclosed: z.array(z.object({ id: z.string(), text: z.string() })),
  }),
  'message.dropped': z.object({
    agent: z.string(),
    exchange: z.int(),
    reason: z.enum(DROP_REASONS),
    detail: z.string(),
    envelope: envelopeSchema.optional(),
  }),
  'turn.failed': z.object({ agent: z.string(), exchange: z.int(), reason: z.string(), detail: z.string() }),
  'exchange.ended': z.object({ exchange: z.int() }),
  'acceptances.voided': z.object({
    acceptances: z.array(z.object({ agent: z.string(), planHash: hashSchema })),
    evidenceId: z.string().nullable(),
  }),

  'plan.committed': z.object({
    plan: z.unknown(),
    planHash: hashSchema,
    basis: z.enum(['agreement', 'human', 'standing-instruction']),
    acceptedBy: z.array(z.string()),
    decisionId: z.string().optional(),
    forecast: forecastSchema,
    summary: z.string(),
  }),
  'plan.rejected': z.object({ planHash: hashSchema, violations: z.array(violationSchema) }),

  'escalation.raised': escalationSchema,
  'escalation.decided': z.object({
    escalationId: z.string(),
    decisionId: z.string(),
    choice: z.string(),
    by: z.string().min(1),
    /** Nobody answered, and this is the instruction that `by` left when opening the incident. */
    standing: z.literal(true).optional(),
    reason: z.string(),
  }),
  'escalation.withdrawn': z.object({ escalationId: z.string(), reason: z.string() }),

  'record.sealed': z.strictObject({ signature: z.string() }),
};

export type EntrySchemas = Record<string, z.ZodType>;
export type DataBy<Schemas extends EntrySchemas> = { [Type in keyof Schemas]: z.infer<Schemas[Type]> };

/** A feature that adds entries declares them into this. */
export interface EntryData extends DataBy<typeof entryDataSchemas> {}

export type EntryType = keyof EntryData;
export type DataOf<Type extends EntryType> = EntryData[Type];

export function isKernelEntry({ type }: { type: string }): boolean {
  return Object.hasOwn(entryDataSchemas, type);
}

export const entryFrameSchema = z.strictObject({
  seq: z.int(),
  at: z.iso.datetime(),
  type: z.string(),
  stateVersion: z.int(),
  round: z.int().nullable(),
  data: z.unknown(),
  prev: hashSchema.nullable(),
  hash: hashSchema,
});

/** What an entry says, without its place in the chain. */
export type Statement<Type extends EntryType = EntryType> = {
  [T in Type]: { type: T; stateVersion: number; round: number | null; data: DataOf<T> };
}[Type];

export type Entry<Type extends EntryType = EntryType> = Statement<Type> & {
  seq: number;
  at: string;
  prev: string | null;
  hash: string;
};

/** Names content that waits in the store, so that it need not pass through workflow history. */
export type ContentRef = string;

/** A statement on its way to the record. The rest of its data is in `content`, or is read from the record. */
export type Draft<Type extends EntryType = EntryType> = {
  [T in Type]: { type: T; stateVersion: number; round: number | null; data: Partial<DataOf<T>>; content?: ContentRef };
}[Type];

export interface Batch {
  /** Writing the same batch again has no effect. Another under the same id is refused. */
  id: string;
  writer: Writer;
  drafts: Draft[];
}

/** The id of the evidence, decision or control of which this entry is the one result. */
export function requestAnsweredBy(entry: Statement): string | null {
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected':
      return entry.data.evidence.id;
    case 'escalation.decided':
      return entry.data.decisionId;
    default:
      return 'requestId' in entry.data ? entry.data.requestId : null;
  }
}

/** Such a bump has no evidence for the domain to apply. */
export function isSimulatorChange(
  entry: Statement,
): entry is Statement<'state.bumped'> & { data: { domainVersion: string } } {
  return entry.type === 'state.bumped' && entry.data.domainVersion !== undefined;
}
