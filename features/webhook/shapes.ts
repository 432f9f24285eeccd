import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';

export const webhookBodySchema = z.strictObject({
  id: idSchema,
  url: z
    .url({ protocol: /^https?$/, error: 'give an address that starts with https:// or http://' })
    .max(2_000)
    .nullable()
    .describe('Null turns the webhook off.'),
});

const deliverySchema = z.object({
  id: z.string(),
  type: z.enum(['escalation.raised', 'escalation.reminder', 'test']),
  incidentId: z.string().nullable(),
  status: z.enum(['pending', 'delivered', 'failed', 'cancelled']),
  attempts: z.int(),
  createdAt: z.string(),
  nextAttemptAt: z.string().nullable(),
  problem: z.string().nullable().describe('Of the latest attempt.'),
});

export const webhookSchema = z
  .object({
    url: z.string().nullable(),
    secret: z.string().nullable().describe('Signs each delivery. Only the answer to setting the address has it.'),
    setBy: z.string().nullable(),
    setAt: z.string().nullable(),
    goneAt: z.string().nullable().describe('When the receiver answered 410. Nothing is sent until it is set again.'),
    oldSecretUntil: z.string().nullable().describe('Until then, the secret before this one signs too.'),
    deliveries: z.array(deliverySchema).describe('The latest 50.'),
  })
  .meta({ id: 'Webhook' });

export type WebhookBody = z.infer<typeof webhookBodySchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type Webhook = z.infer<typeof webhookSchema>;
