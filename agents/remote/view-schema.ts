import { z } from 'zod';
import { DROP_REASONS, envelopeSchema, hashSchema } from '../../protocol/message.ts';
import { memorySchema } from '../../protocol/recall.ts';
import { ruleSchema } from '../../protocol/record/entry.ts';
import type { AgentView } from '../../protocol/view.ts';

const roleSchema = z.object({ id: z.string(), name: z.string(), objective: z.string() });

const observationSchema = z.object({
  id: z.string().describe('What a message cites.'),
  owner: z.string(),
  text: z.string(),
  fact: z.unknown().describe('What the simulator makes of it. Its form depends on the domain.'),
  unverified: z.literal(true).optional().describe('Nobody has confirmed it, so an agent that uses it must say so.'),
  private: z.literal(true).optional().describe('It may never be cited.'),
  disclosed: z.boolean(),
});

const viewSchema = z
  .object({
    incidentId: z.string(),
    domain: z.string(),
    stateVersion: z.int().describe('Evidence raises it, which voids every acceptance.'),
    round: z.int(),
    exchange: z.int().describe('From 1. All agents speak at once in an exchange.'),
    maxExchanges: z.int(),
    timeSeconds: z.number().describe('Simulated time.'),
    voters: z.array(z.object({ id: z.string(), weight: z.number() })),
    rule: ruleSchema.describe('A supermajority is more than two thirds of the weight.'),
    self: roleSchema,
    roster: z.array(roleSchema).describe('The agents that speak in this round.'),
    world: z.unknown().describe('What every agent knows. Its form depends on the domain.'),
    observations: z.array(observationSchema).describe("The agent's own, and those of others that have been disclosed."),
    messages: z.array(envelopeSchema).describe('Those of the earlier exchanges of this round.'),
    tally: z
      .array(z.object({ planHash: hashSchema, acceptedBy: z.array(z.string()) }))
      .describe('The plans that have been proposed, oldest first, with the acceptances that stand.'),
    heard: hashSchema.describe("A hash of the round's terms and earlier exchanges, which every message repeats."),
    dropped: z
      .array(z.object({ exchange: z.int(), reason: z.enum(DROP_REASONS), detail: z.string() }))
      .describe("The agent's own messages that were dropped."),
    recalled: z.array(memorySchema).describe('From other incidents in which it had a seat.'),
  })
  .meta({
    title: 'AgentView',
    description: 'Everything that one agent may know at one exchange. Later releases may add fields.',
  }) satisfies z.ZodType<AgentView>;

export function viewJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(viewSchema, { io: 'input' });
}
