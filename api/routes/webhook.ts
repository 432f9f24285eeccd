import { randomUUID } from 'node:crypto';
import { describeWebhook, setWebhook, testWebhook } from '../../features/webhook/setting.ts';
import { webhookBodySchema, webhookSchema } from '../../features/webhook/shapes.ts';
import { controlBodySchema, receiptSchema } from '../../service/shapes/writes.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addWebhookRoutes(router: Router, { archive }: Services): void {
  const needs = 'administer';

  router.add(
    'GET /webhook',
    { name: 'getWebhook', summary: 'The webhook and its latest deliveries.', needs, result: webhookSchema },
    () => describeWebhook(archive),
  );

  router.add(
    'PUT /webhook',
    {
      name: 'setWebhook',
      summary: 'Set the webhook, or turn it off.',
      needs,
      body: webhookBodySchema,
      result: webhookSchema,
    },
    ({ body, session }) => setWebhook(archive, body, session.name),
  );

  router.add(
    'POST /webhook/test',
    {
      name: 'testWebhook',
      summary: 'Send a test delivery.',
      needs,
      body: controlBodySchema,
      status: 202,
      result: receiptSchema,
    },
    async ({ body: { id = randomUUID() }, session }) => {
      await testWebhook(archive, id, session.name);
      return { id };
    },
  );
}
