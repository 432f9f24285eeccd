import { z } from 'zod';
import { publicKeySchema } from '../../protocol/record/entry.ts';
import { idSchema } from '../../protocol/scenario.ts';

export const registrationSchema = z.strictObject({
  id: idSchema,
  name: idSchema.describe('What scenarios call it.'),
  url: z
    .url({ protocol: /^https?$/, error: 'expected an address that starts with http:// or https://' })
    .max(2_000)
    .describe('Its card is at .well-known/agent-card.json below this.'),
  publicKey: publicKeySchema.optional().describe('Refuse the agent unless its card has this key.'),
});

export const remoteAgentSchema = z
  .object({
    name: z.string(),
    url: z.string(),
    publicKey: z.string(),
    description: z.string(),
    skills: z.array(z.string()),
    addedAt: z.string(),
    addedBy: z.string(),
  })
  .meta({ id: 'RemoteAgent' });

export const remoteAgentListSchema = z.object({ agents: z.array(remoteAgentSchema) });

export type Registration = z.infer<typeof registrationSchema>;
export type RemoteAgent = z.infer<typeof remoteAgentSchema>;
export type RemoteAgentList = z.infer<typeof remoteAgentListSchema>;
