import { z } from 'zod';
import { defineJob } from '../../protocol/job.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Drop, type Speech, speechSchema } from '../../protocol/message.ts';
import type { Toolbox } from '../toolbox.ts';

// An agent that has no copy of the simulator asks Muster to use its tools for it.

export const CALLS_PER_TURN = 500;

const placeSchema = z.string().max(200);

export const callSchema = z.discriminatedUnion('tool', [
  z.strictObject({ tool: z.literal('evaluate_plan'), plan: z.unknown(), citing: speechSchema.shape.cites }),
  z.strictObject({ tool: z.literal('search') }),
  z.strictObject({ tool: z.literal('find_routes'), from: placeSchema, to: placeSchema }),
  z.strictObject({
    tool: z.literal('check_message'),
    message: z
      .unknown()
      .describe('An envelope without its address: kind, text, and any plan, planHash, cites, grounds or to.'),
    after: z
      .array(z.unknown())
      .max(LIMITS.messagesPerTurn)
      .optional()
      .describe('The messages that go before it in this turn.'),
  }),
]);

export type Call = z.infer<typeof callSchema>;

/** `plan` is the message's own, in its normal form. */
export type MessageCheck = { sent: true; plan?: unknown } | ({ sent: false } & Drop);

export const callJob = defineJob(import.meta.url, function answerCall(tools: Toolbox, call: Call): unknown {
  switch (call.tool) {
    case 'evaluate_plan':
      return tools.evaluatePlan(call.plan, call.citing);
    case 'search':
      return tools.shortlist(1);
    case 'find_routes':
      return tools.findRoutes(call.from, call.to);
    case 'check_message':
      return checkMessage(tools, call.message, call.after ?? []);
  }
});

/** What the toolbox signs here is thrown away. Only the agent's own signature counts. */
function checkMessage(tools: Toolbox, message: unknown, after: unknown[]): MessageCheck {
  for (const earlier of after) tools.submitMessage(earlier);
  const receipt = tools.submitMessage(message);
  if (!receipt.sent) return receipt;
  const { plan } = message as Speech;
  if (plan === undefined) return { sent: true };
  return { sent: true, plan: tools.domain.normalise(tools.view.world, tools.domain.planSchema.parse(plan)) };
}
