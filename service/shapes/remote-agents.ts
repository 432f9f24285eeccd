import { z } from 'zod';
import { publicKeySchema } from '../../protocol/record/entry.ts';
import { idSchema } from '../../protocol/scenario.ts';

/** Anyone who can read sees it, so it may hold no secret. */
export const addressSchema = z
  .url({ protocol: /^https?$/, error: 'expected an address that starts with http:// or https://', abort: true })
  .max(2_000)
  .refine((url) => {
    const { username, password, search, hash } = new URL(url);
    return !(username || password || search || hash || url.includes('\0'));
  }, 'take out any user name, password, query and fragment');

export const registrationSchema = z.strictObject({
  id: idSchema,
  name: idSchema.describe('What scenarios call it.'),
  url: addressSchema.describe('Its card is at .well-known/agent-card.json below this.'),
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
