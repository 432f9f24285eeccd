import { isRecord } from '../../../../files/shape.ts';
import { asText, isEmpty, unpacked } from './values.ts';

/** A `call` is of a tool, a `tool` is its result, and an `attachment` stands for an image, a sound or a file. */
export type Role = 'system' | 'user' | 'assistant' | 'call' | 'tool' | 'document' | 'attachment';

export interface Passage {
  role: Role;
  text: string;
}

type Fields = Record<string, unknown>;

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

/** What each convention, and each provider whose messages are passed on unchanged, calls the types of parts. */
const PARTS = {
  text: /^((input_|output_)?text|refusal)$/,
  call: /^((server_)?tool[_-](call|use)|function_call)$/,
  result: /^((server_)?tool[_-](result|call_response)|function_call_output)$/,
  thought: /^(redacted[_-])?(reasoning|thinking)$/,
  attachment: /^((input_)?(image|audio|file)(_url)?|blob|uri|video)$/,
};

/** What OpenInference writes where it was told to hide content. */
const HIDDEN = '__REDACTED__';

export function passage(role: Role, content: unknown): Passage[] {
  const text = asText(content).replace(/\r\n?/g, '\n').trim();
  return text === '' || text === HIDDEN ? [] : [{ role, text }];
}

function isOfType(part: unknown, type: RegExp): boolean {
  return isRecord(part) && typeof part.type === 'string' && type.test(part.type);
}

export function isPart(value: unknown): boolean {
  return Object.values(PARTS).some((type) => isOfType(value, type));
}

/** LangChain names a message's role in `type`, or in its class, such as `HumanMessage`. */
function roleOf({ role, type, id }: Fields): Role | undefined {
  const name = role ?? (Array.isArray(id) ? id.at(-1) : type);
  return typeof name === 'string' ? ROLES.get(name.replace(/Message(Chunk)?$/, '').toLowerCase()) : undefined;
}

function bodyOf(message: Fields): Fields {
  return [message.kwargs, message.data].find(isRecord) ?? message;
}

export function isMessage(value: unknown): boolean {
  if (!isRecord(value) || roleOf(value) === undefined) return false;
  return ['content', 'contents', 'parts', 'tool_calls'].some((name) => name in bodyOf(value));
}

/** `fallback` is the role of a message that names none. */
export function readMessage(given: unknown, fallback: Role): Passage[] {
  if (!isRecord(given)) return readContent(given, fallback);
  const role = roleOf(given) ?? fallback;
  const { parts, contents, content, text, refusal, tool_calls: calls, function_call: call } = bodyOf(given);
  return [
    ...readContent([parts, contents, content, text, refusal].find((one) => !isEmpty(one)) ?? '', role),
    ...[unpacked(calls), call].flat().filter(isRecord).flatMap(readCall),
  ];
}

/** Text, or a list of parts. Text that is JSON stays as it was written, unless it is a tool's or a list of parts. */
export function readContent(given: unknown, role: Role): Passage[] {
  const content = unpacked(given);
  const isList = Array.isArray(content) && ((content === given && role !== 'tool') || isListOfParts(content));
  if (isList) return content.flatMap((part) => readPart(part, role));
  if (role === 'tool') return passage(role, content);
  return isRecord(given) ? readPart(given, role) : passage(role, given);
}

/** Data can have a `type` too, as a list of files does. */
function isListOfParts(items: unknown[]): boolean {
  return items.every(isAnyPart) && items.some((item) => !isOfType(item, PARTS.attachment));
}

/** Gemini's and Bedrock's parts have no type, and one field that says what they are. */
function isAnyPart(value: unknown): boolean {
  return isPart(value) || (isRecord(value) && /^(text|toolUse|toolResult)$/.test(Object.keys(value).join()));
}

export function readPart(given: unknown, role: Role): Passage[] {
  const part = isRecord(given) ? (given.message_content ?? given) : given;
  if (!isRecord(part)) return passage(role, part);
  if (isOfType(part, PARTS.thought) || part.thought === true || 'reasoningContent' in part) return [];
  if (isOfType(part, PARTS.attachment)) return passage('attachment', part.modality ?? part.type);

  const call = isOfType(part, PARTS.call) ? part : (part.toolUse ?? part.functionCall ?? part.function_call);
  if (isRecord(call)) return readCall(call);
  const result = isOfType(part, PARTS.result)
    ? part
    : (part.toolResult ?? part.functionResponse ?? part.function_response);
  if (isRecord(result)) return readResult(result.response ?? result.result ?? result.output ?? result.content);

  const text = part.text ?? part.content ?? part.refusal;
  const isText = isOfType(part, PARTS.text) || (typeof text === 'string' && role !== 'tool') || isAnyPart(part);
  return passage(role, isText ? text : part);
}

function readCall(given: Fields): Passage[] {
  const call = isRecord(given.tool_call) ? given.tool_call : given;
  const { name, toolName, arguments: named, args, input } = isRecord(call.function) ? call.function : call;
  return passage('call', `${asText(name ?? toolName)}\n${asText(unpacked(named ?? args ?? input))}`);
}

/** Vercel's SDK wraps a result as `{ type, value }`. */
export function readResult(given: unknown): Passage[] {
  const result = unpacked(given);
  const isWrapped = isRecord(result) && Object.keys(result).sort().join() === 'type,value';
  return readContent(isWrapped ? result.value : result, 'tool');
}
