import { isRecord } from '../../../../files/shape.ts';
import { isMessage, isPart, type Passage, passage, readContent, readMessage, readPart } from './messages.ts';
import { isEmpty, unpacked } from './values.ts';

// A span's input or output can be any value: a provider's request or reply, a framework's state, a function's arguments.

const INSTRUCTIONS = ['system', 'instructions', 'system_instruction'];
const REQUESTS = ['messages', 'contents', 'prompt', 'input', 'inputs', 'args', 'kwargs'];
/** They steer a call, and are nothing that its author read. */
const SETTINGS = /^(model|stream|stream_options|temperature|top_[pk]|max_\w*tokens|tools|tool_choice|stop|seed|n)$/;

/** A provider's reply has all of its text in one of these. */
const REPLIES = ['choices', 'candidates', 'generations'];
const ANSWERS = /^(answer|content|final_?(answer|output)|message|outputs?|raw|reply|response|result|text)$/i;
/** What a framework hands back beside its answer: what it was given, and how it got there. */
const NO_REMARKS = /input|question|query|prompt|instruction|task|context|source|document|history|reasoning|thought/i;

function isConversation(value: unknown): boolean {
  return Array.isArray(value) ? value.some(isConversation) : isMessage(value) || isPart(value);
}

/** Nothing is left out but the settings of the call. */
export function readInput(given: unknown): Passage[] {
  return inputOf(unpacked(given));
}

function inputOf(value: unknown): Passage[] {
  if (isMessage(value)) return readMessage(value, 'user');
  if (isPart(value)) return readPart(value, 'user');
  if (Array.isArray(value)) return value.flatMap(inputOf);
  if (!isRecord(value)) return passage('user', value);
  const isRequest = REQUESTS.some((name) => isConversation(value[name]));
  const rest = Object.entries(value).filter(
    ([name, inner]) =>
      ![...INSTRUCTIONS, ...REQUESTS].includes(name) && !(isRequest && SETTINGS.test(name)) && !isEmpty(inner),
  );
  return [
    ...INSTRUCTIONS.flatMap((name) => readContent(value[name], 'system')),
    ...REQUESTS.flatMap((name) => inputOf(value[name])),
    ...passage('user', Object.fromEntries(rest)),
  ];
}

/** The answer without what is wrapped around it. Data that has no field for an answer is all answer. */
export function readOutput(given: unknown): Passage[] {
  return outputOf(unpacked(given));
}

function outputOf(value: unknown): Passage[] {
  if (isMessage(value)) return readMessage(value, 'assistant');
  if (isPart(value)) return readPart(value, 'assistant');
  if (Array.isArray(value)) return value.flatMap(outputOf);
  if (!isRecord(value)) return passage('assistant', value);
  // OpenAI's Responses API has its messages in `output`.
  const reply = REPLIES.find((name) => Array.isArray(value[name])) ?? (isConversation(value.output) && 'output');
  if (reply) return outputOf(value[reply]);

  const { messages, ...others } = value;
  const conversation = isConversation(messages) ? outputOf(messages) : [];
  const fields = Object.entries(isConversation(messages) ? others : value).filter(([, inner]) => !isEmpty(inner));
  const answers = fields.filter(([name]) => ANSWERS.test(name));
  if (answers.length === 0 && !isConversation(messages)) return passage('assistant', Object.fromEntries(fields));
  // Sentences beside the answer reach the reader too, and would otherwise pass unread.
  const remarks = fields.filter(
    ([name, inner]) => !NO_REMARKS.test(name) && typeof inner === 'string' && /\S\s+\S/.test(inner),
  );
  return [...conversation, ...[...answers, ...remarks].flatMap(([, inner]) => outputOf(inner))];
}
