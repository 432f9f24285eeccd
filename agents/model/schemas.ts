import { z } from 'zod';
import type { Tool } from '../../models/request.ts';
import { isProposal, MESSAGE_KINDS, type MessageKind } from '../../protocol/message.ts';
import type { ToolName } from '../toolbox.ts';
import { type Move, nameOf } from './moves.ts';

/** A small model goes on for as long as its schema lets it. */
const SHORT_ANSWER = { moves: 8, textLength: 240 } as const;

// The API limits the optional fields in a request's schemas, so all of these are required and some may be null.
// `text` is not last, because Claude may end a list after its first item if each item ends in long free text.
const messageOf = (kinds: readonly MessageKind[]): z.ZodObject =>
  z.object({
    kind: z.enum(kinds),
    plan: z.string().nullable(),
    grounds: z.string().nullable(),
    cites: z.array(z.string()),
    text: z.string(),
    to: z.string().nullable(),
  });

const INPUTS: Record<ToolName, [description: string, input: z.ZodType]> = {
  get_local_observations: ['Your observations, with their facts.', z.object({})],
  find_routes: ['Routes between two places, by id.', z.object({ from: z.string(), to: z.string() })],
  validate_plan: ["A written plan's violations, or its figures and a label.", z.object({ plan: z.string() })],
  evaluate_plan: [
    'A plan in full with its forecast: your own or, with citing, as others would see it.',
    z.object({ plan: z.string(), citing: z.array(z.string()).nullable() }),
  ],
  submit_message: ['Sends one message now, or says why it would be dropped.', messageOf(MESSAGE_KINDS)],
};

export const TOOLS = Object.entries(INPUTS).map(([name, [description, input]]): Tool => ({ name, description, input }));

/** The same in every turn and domain, since a change of schema empties a hosted model's cache. */
export function messagesFormat(onlyVotes: boolean): z.ZodType {
  const kinds = MESSAGE_KINDS.filter((kind) => !onlyVotes || !isProposal({ kind }));
  return z.object({ messages: z.array(messageOf(kinds)) });
}

/** Whatever fits this is a valid turn. Asking for a person is a turn by itself. */
export function movesFormat(moves: Move[]): z.ZodType {
  const others = moves.filter(({ kind }) => kind !== 'ESCALATE').map(nameOf);
  const some = z.array(z.enum(others)).max(Math.min(SHORT_ANSWER.moves, others.length));
  const escalation = z.array(z.enum(['ESCALATE'])).length(1);
  return z.object({
    text: z.string().max(SHORT_ANSWER.textLength),
    moves: others.length < moves.length ? z.union([some, escalation]) : some,
  });
}
