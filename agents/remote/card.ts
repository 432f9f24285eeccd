import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import { z } from 'zod';
import { describeIssues } from '../../protocol/message.ts';
import { publicKeySchema } from '../../protocol/record/entry.ts';
import type { Card } from '../../store/remote-agents.ts';
import { waryFetch } from './fetch.ts';
import { TURN_EXTENSION } from './wire.ts';

const CARD_TIMEOUT_MS = 5_000;

const text = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .regex(/^[^\0]*$/, 'holds a NUL character');

const cardSchema = z.object({
  description: text(2_000).default(''),
  supportedInterfaces: z.array(
    z.object({ url: z.url(), protocolBinding: z.string(), protocolVersion: z.string(), tenant: text(200).optional() }),
  ),
  capabilities: z.object({ extensions: z.array(z.object({ uri: z.string(), params: z.unknown().optional() })) }),
  skills: z
    .array(z.object({ id: text(100) }))
    .max(64)
    .default([]),
});

/** Throws an error that says what the card lacks. */
export async function readCard(url: string): Promise<Card> {
  const resolver = new DefaultAgentCardResolver({ fetchImpl: waryFetch(AbortSignal.timeout(CARD_TIMEOUT_MS)) });
  const parsed = cardSchema.safeParse(await resolver.resolve(url.replace(/\/?$/, '/')));
  if (!parsed.success) throw new Error(`Its card is not one of A2A 1.0: ${describeIssues(parsed.error)}.`);
  const { description, supportedInterfaces, capabilities, skills } = parsed.data;

  const { params } = capabilities.extensions.find(({ uri }) => uri === TURN_EXTENSION) ?? {};
  const key = z.object({ publicKey: publicKeySchema }).safeParse(params);
  if (!key.success) throw new Error(`Its card needs the extension ${TURN_EXTENSION}, with a "publicKey".`);
  const { url: endpoint, tenant = '' } =
    supportedInterfaces.find(
      ({ protocolBinding, protocolVersion }) => protocolBinding === 'JSONRPC' && protocolVersion.startsWith('1.'),
    ) ?? {};
  if (!endpoint) throw new Error('Its card offers no JSONRPC interface of A2A 1.0.');
  // Otherwise whoever writes the card, and not the admin, would choose where Muster sends requests.
  if (new URL(endpoint).origin !== new URL(url).origin) {
    throw new Error(`Its card sends turns to ${new URL(endpoint).origin}. Register the agent at that address.`);
  }
  return { description, endpoint, tenant, publicKey: key.data.publicKey, skills: skills.map(({ id }) => id) };
}
