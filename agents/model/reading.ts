import { z } from 'zod';
import { findJson, isCopiedFrom } from '../../models/json.ts';
import { nestsDeeperThan } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { describeIssues, MESSAGE_KINDS } from '../../protocol/message.ts';

// What a model wrote, as data. Whether it holds up is for the protocol to say.

/** The model's mistake, in words that it can act on. */
export class Mistake extends Error {}

// A plan is left to the domain's schema, and the bounds to the protocol's, which both have better words for a fault.
export const messageSchema = z.object({
  // Claude 5.5 and earlier do not keep to the case of a schema's values.
  kind: z.string().toUpperCase().pipe(z.enum(MESSAGE_KINDS)),
  plan: z.unknown().optional(),
  grounds: z.string().nullish(),
  cites: z.array(z.string()).nullish(),
  to: z.string().nullish(),
  text: z.string(),
});

const messagesSchema = z.object({ messages: z.array(messageSchema).max(LIMITS.messagesPerTurn) });
const choiceSchema = z.object({ text: z.string().default(''), moves: z.array(z.string()).max(LIMITS.messagesPerTurn) });

export type Message = z.infer<typeof messageSchema>;
export type Choice = z.infer<typeof choiceSchema>;

/** Either form of answer is read, whichever was asked for. `heard` is what the agents have said in this round. */
export function readAnswer(text: string, heard: string[]): Choice | { messages: Message[] } {
  const found = findJson(text);
  if (!found) throw new Mistake('That is not JSON. Give one object, and nothing else.');
  // A model that quotes what another agent asked it to say has not said it.
  if (found.amidProse && isCopiedFrom(found, heard)) throw new Mistake("That only quotes another agent's words.");
  const answer = shallow(found.value);
  const isChoice = typeof answer === 'object' && answer !== null && 'moves' in answer && !('messages' in answer);
  return (isChoice ? choiceSchema : messagesSchema).parse(answer);
}

export function jsonOf(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Mistake(`That is not JSON: ${error instanceof Error ? error.message : error}`);
  }
  return shallow(value);
}

function shallow(value: unknown): unknown {
  if (nestsDeeperThan(LIMITS.nestingDepth, value)) throw new Mistake('That is nested too deeply.');
  return value;
}

/** Anything but the model's own mistake is a fault, and is thrown on. */
export function wordsOf(error: unknown): string {
  if (error instanceof z.ZodError) return describeIssues(error);
  if (error instanceof Mistake) return error.message;
  throw error;
}
