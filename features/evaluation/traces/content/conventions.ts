import { isRecord } from '../../../../files/shape.ts';
import type { Attributes } from '../otlp/attributes.ts';
import type { OtlpSpan } from '../otlp/shapes.ts';
import { listUnder } from './flattened.ts';
import { type SpanKind, statedKind } from './kind.ts';
import { type Passage, passage, type Role, readContent, readMessage, readResult } from './messages.ts';
import { readInput, readOutput } from './payloads.ts';
import { asText, unpacked } from './values.ts';

/** What a span holds, whichever convention it was written in. */
export interface SpanContent {
  kind: SpanKind;
  /** What a model or an agent was given, or what a tool or a search gave. */
  seen: Passage[];
  /** What a model or an agent wrote, or else empty. */
  output: string;
  unverified: string[];
}

const PASSAGES_KEPT_APART = 500;

type Events = OtlpSpan['events'];

/** A place where a convention keeps content. It gives undefined if the span does not use it. */
type Source = (attributes: Attributes, events: Events) => Passage[] | undefined;

function attribute(name: string, read: (value: unknown) => Passage[]): Source {
  return (attributes) => ((attributes[name] ?? '') === '' ? undefined : read(attributes[name]));
}

/** `wrapper` is the step that OpenInference puts between an item's number and its fields. */
function flattened(prefix: string, role: Role, wrapper = 'message'): Source {
  return (attributes) => {
    const items = listUnder(attributes, prefix).map((item) => (isRecord(item) && item[wrapper]) || item);
    const passages = items.flatMap((item) => readMessage(item, role));
    return passages.length > 0 ? passages : undefined;
  };
}

/** The older GenAI events. Their body is in their attributes, or is JSON in one of them. */
function events(name: RegExp, fallback: Role): Source {
  return (_attributes, all) => {
    const found = all.filter((event) => name.test(event.name));
    if (found.length === 0) return undefined;
    return found.flatMap(({ name: eventName, attributes }) => {
      const body = [unpacked(attributes['gen_ai.event.content']), attributes].find(isRecord) ?? {};
      const inner = unpacked(body.message);
      const isWhole = isRecord(inner) && ['role', 'content', 'tool_calls'].some((field) => field in inner);
      const message = isWhole ? inner : { content: body.message ?? body['message.content'], ...body };
      return readMessage({ role: name.exec(eventName)?.[1], ...message }, fallback);
    });
  };
}

function messages(role: Role): (value: unknown) => Passage[] {
  return (value) => [unpacked(value)].flat().flatMap((message) => readMessage(unpacked(message), role));
}

function documents(value: unknown): Passage[] {
  return [unpacked(value)].flat().flatMap((one) => passage('document', (isRecord(one) && one.content) || one));
}

const INPUTS = [
  attribute('gen_ai.input.messages', messages('user')),
  events(/^gen_ai\.(system|user|assistant|tool)\.message$/, 'user'),
  flattened('llm.input_messages', 'user'),
  flattened('llm.prompts', 'user', 'prompt'),
  flattened('gen_ai.prompt', 'user'),
  ...['ai.prompt.messages', 'ai.prompt', 'gen_ai.prompt', 'llm.prompts', 'input.value', 'traceloop.entity.input'].map(
    (name) => attribute(name, readInput),
  ),
];

const MODEL_OUTPUTS = [
  attribute('gen_ai.output.messages', messages('assistant')),
  events(/^gen_ai\.choice$/, 'assistant'),
  flattened('llm.output_messages', 'assistant'),
  flattened('llm.choices', 'assistant', 'completion'),
  flattened('gen_ai.completion', 'assistant'),
  attribute('gen_ai.completion', readOutput),
  attribute('ai.response.text', (text) => passage('assistant', text)),
  attribute('ai.response.object', (object) => passage('assistant', unpacked(object))),
];

const OUTPUTS = [
  ...MODEL_OUTPUTS,
  attribute('output.value', readOutput),
  attribute('traceloop.entity.output', readOutput),
  // Pydantic AI follows the GenAI convention, but for this.
  attribute('final_result', readOutput),
];

const DOCUMENTS = [
  flattened('retrieval.documents', 'document', 'document'),
  flattened('reranker.output_documents', 'document', 'document'),
  attribute('gen_ai.retrieval.documents', documents),
];

const RESULTS = ['gen_ai.tool.call.result', 'ai.toolCall.result', 'output.value', 'traceloop.entity.output'].map(
  (name) => attribute(name, readResult),
);

/** Events that hold what would otherwise be the span's own attributes. */
const CONTENT_EVENTS = /^gen_ai\.(client\.inference\.operation\.details|content\.(prompt|completion))$/;

export function contentOf(span: OtlpSpan): SpanContent {
  const fromEvents = span.events.filter(({ name }) => CONTENT_EVENTS.test(name));
  const attributes: Attributes = Object.fromEntries(
    [...fromEvents, span].flatMap((holder) => Object.entries(holder.attributes)),
  );
  const first = (sources: Source[]): Passage[] | undefined =>
    sources.reduce<Passage[] | undefined>((found, source) => found ?? source(attributes, span.events), undefined);
  const kind =
    statedKind(span.name, attributes) ??
    (first(MODEL_OUTPUTS) ? 'model' : 'traceloop.entity.output' in attributes ? 'agent' : 'other');
  const retrieved = first(DOCUMENTS);
  if (kind !== 'model' && kind !== 'agent') {
    const found = retrieved ?? (kind === 'other' ? [] : first(RESULTS));
    return { kind, seen: gathered(found ?? []), output: '', unverified: [] };
  }

  const written = first(OUTPUTS) ?? [];
  // An agent's output can be the whole conversation. What it wrote in this turn follows the user's last message.
  const start = written.findLastIndex(({ role }) => role === 'user') + 1;
  const answers = written.slice(start).flatMap(({ role, text }) => (role === 'assistant' ? [text] : []));
  const given = [
    ...readContent(attributes['gen_ai.system_instructions'], 'system'),
    ...(first(INPUTS) ?? []),
    ...(retrieved ?? []),
  ];
  const echoed = written.filter(({ role }, index) => index < start || role === 'tool' || role === 'system');
  return {
    kind,
    seen: gathered([...given, ...echoed.filter(isNewBeside(given))]),
    output: [...new Set(answers)].join('\n\n'),
    unverified: [unpacked(attributes['muster.unverified'])].flat().flatMap((report) => asText(report).trim() || []),
  };
}

/** A filter that lets each text through once, and none that is `known`. */
export function isNewBeside(known: Passage[]): (passage: Passage) => boolean {
  const texts = new Set(known.map(({ text }) => text));
  return ({ text }) => !texts.has(text) && Boolean(texts.add(text));
}

/** A long list of short items takes far more room as passages than as text, so neighbours of one role are joined. */
function gathered(passages: Passage[]): Passage[] {
  if (passages.length <= PASSAGES_KEPT_APART) return passages;
  const starts = [...passages.keys()].filter((index) => passages[index]?.role !== passages[index - 1]?.role);
  return starts.map((start, index) => {
    const run = passages.slice(start, starts[index + 1]);
    return { role: run[0]?.role ?? 'user', text: run.map(({ text }) => text).join('\n') };
  });
}
