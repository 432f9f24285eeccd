import { z } from 'zod';
import type { Tool } from '../../models/request.ts';
import type { Domain } from '../../protocol/domain.ts';
import { isProposal, MESSAGE_KINDS } from '../../protocol/message.ts';
import type { ToolName } from '../toolbox.ts';

// The API limits the optional fields in a request's schemas, so all of these are required and some may be null.
const messageOf = (kind: z.ZodType, plan: z.ZodType): z.ZodObject =>
  z.object({
    kind,
    plan,
    grounds: z.string().nullable(),
    cites: z.array(z.string()),
    to: z.string().nullable(),
    text: z.string(),
  });

// Each copy of a plan's schema is paid for in every call, so only the answer has one, and tools take a plan as text.
const PLAN = "A label, or a plan as JSON text in the form that the answer's schema gives.";

const INPUTS: Record<ToolName, [description: string, input: z.ZodType]> = {
  get_local_observations: ['Your own observations, with the facts behind them.', z.object({})],
  find_routes: ['The routes that you know between two places, by id.', z.object({ from: z.string(), to: z.string() })],
  validate_plan: [
    'Checks a plan that you wrote or edited. Gives its violations or, if it has none, its figures and a label.',
    z.object({ plan: z.string().describe(PLAN) }),
  ],
  evaluate_plan: [
    'A plan in full, with its forecast on all that you know or, unless citing is null, as the others would see it if you cited those observations.',
    z.object({ plan: z.string().describe(PLAN), citing: z.array(z.string()).nullable() }),
  ],
  submit_message: [
    'Adds one message to your turn now, or says why it would be dropped. Your answer sends messages without this.',
    messageOf(z.enum(MESSAGE_KINDS), z.string().nullable()),
  ],
};

export const TOOLS = Object.entries(INPUTS).map(([name, [description, input]]): Tool => ({ name, description, input }));

export function answerFormatFor({ planSchema }: Pick<Domain, 'planSchema'>, onlyVotes: boolean): z.ZodType {
  const message = onlyVotes
    ? messageOf(z.enum(MESSAGE_KINDS.filter((kind) => !isProposal({ kind }))), z.string().nullable())
    : messageOf(z.enum(MESSAGE_KINDS), z.union([z.string(), planSchema, z.null()]));
  return z.object({ messages: z.array(message) });
}
