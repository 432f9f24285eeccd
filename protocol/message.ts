import { z } from 'zod';
import { LIMITS } from './limits.ts';

export const MESSAGE_KINDS = [
  'PROPOSE',
  'COUNTERPROPOSE',
  'CHALLENGE',
  'REQUEST_EVIDENCE',
  'SHARE_EVIDENCE',
  'ACCEPT',
  'WITHDRAW',
  'ESCALATE',
] as const;

export const DROP_REASONS = [
  'malformed',
  'forged',
  'stale',
  'late',
  'repeated',
  'ungrounded',
  'infeasible',
  'below-floor',
  'no-vote',
] as const;

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 hash in lower-case hex');

const nameSchema = z.string().min(1).max(200);

/** What an agent says. A `plan` beside any kind but a proposal stands for that plan's hash. */
export const speechSchema = z.strictObject({
  kind: z.enum(MESSAGE_KINDS),
  text: z.string().max(LIMITS.textLength),
  plan: z.unknown().optional(),
  planHash: hashSchema.optional(),
  /** The ids of observations, which citing discloses to all. */
  cites: z.array(nameSchema).max(LIMITS.citesPerMessage).optional(),
  /** Of a challenge: the code of a violation or the id of a missed target. */
  grounds: nameSchema.optional(),
  /** Of a request: the agent asked. Without it, all are. */
  to: nameSchema.optional(),
});

export const envelopeSchema = speechSchema.extend({
  id: nameSchema,
  incidentId: nameSchema,
  round: z.int(),
  exchange: z.int(),
  stateVersion: z.int(),
  from: nameSchema,
  /** Copied from the sender's view, so that its signature also vouches for the round's rule and earlier exchanges. */
  heard: hashSchema,
  /** Of a seat that a person holds: who sent it. */
  person: nameSchema.optional(),
});

export const signedMessageSchema = z.strictObject({ envelope: envelopeSchema, signature: z.string().max(100) });

export type MessageKind = (typeof MESSAGE_KINDS)[number];
export type DropReason = (typeof DROP_REASONS)[number];
export type Speech = z.infer<typeof speechSchema>;
export type Envelope = z.infer<typeof envelopeSchema>;
export type SignedMessage = z.infer<typeof signedMessageSchema>;

export interface Drop {
  reason: DropReason;
  detail: string;
}

export function isProposal(message: Pick<Speech, 'kind'>): boolean {
  return message.kind === 'PROPOSE' || message.kind === 'COUNTERPROPOSE';
}

/** A validator's complaints on one line. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}
