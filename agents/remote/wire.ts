import { randomUUID } from 'node:crypto';
import { Message, type Part } from '@a2a-js/sdk';
import { z } from 'zod';
import { hashOf } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { signedMessageSchema } from '../../protocol/message.ts';
import { publicKeySchema } from '../../protocol/record/entry.ts';
import { isSignedBy, type Signer } from '../../protocol/signature.ts';
import type { AgentView } from '../../protocol/view.ts';
import { CALLS_PER_TURN, callSchema } from './calls.ts';

// Other people's agents are written against what is here. A change that they would notice needs a new extension.

/** The A2A extension by which a card says that its agent takes turns, and gives its public key. */
export const TURN_EXTENSION = 'urn:muster:turn:1';

export const turnRequestSchema = z.object({
  view: z.custom<AgentView>((view) => z.object({ domain: z.string() }).safeParse(view).success),
  domainVersion: z.string(),
  /** The key of the agent that is asked, so that the request is of no use at another. */
  agentKey: publicKeySchema,
  /** Every call that the agent has made in this turn. Absent until it has made one. */
  results: z.array(z.object({ call: callSchema, result: z.unknown() })).optional(),
  serviceKey: publicKeySchema,
  signature: z.string(),
});

export const turnReplySchema = z.object({ messages: z.array(signedMessageSchema).max(LIMITS.messagesPerTurn) });

export const callsReplySchema = z.object({ calls: z.array(callSchema).min(1).max(CALLS_PER_TURN) });

export type TurnRequest = z.infer<typeof turnRequestSchema>;
type Terms = Pick<TurnRequest, 'view' | 'domainVersion' | 'agentKey' | 'results'>;

/** The prefix keeps this signature from passing for a record's seal, which is of a bare hash. */
function signedText({ view, domainVersion, agentKey, results }: Terms): string {
  return `${TURN_EXTENSION} ${hashOf({ view, domainVersion, agentKey, results })}`;
}

export function signRequest(terms: Terms, service: Signer): TurnRequest {
  return { ...terms, serviceKey: service.publicKey, signature: service.sign(signedText(terms)) };
}

export function isAuthentic(request: TurnRequest): boolean {
  return isSignedBy(request.serviceKey, signedText(request), request.signature);
}

export function messageWith(data: unknown, role: 'ROLE_USER' | 'ROLE_AGENT'): Message {
  const parts = [{ data, mediaType: 'application/json' }];
  return Message.fromJSON({ messageId: randomUUID(), role, parts, extensions: [TURN_EXTENSION] });
}

export function dataIn(parts: Part[]): unknown {
  return parts.find(({ content }) => content?.$case === 'data')?.content?.value;
}
