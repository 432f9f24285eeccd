import type { Tokens } from '../../../models/request.ts';
import { CASE_LIMITS } from '../cases/case.ts';
import type { Subject } from '../score.ts';
import { type Output, outputId } from '../store/outputs.ts';
import { contentOf, type SpanContent } from './content/conventions.ts';
import { usageIn } from './content/usage.ts';
import { TRACE_LIMITS } from './limits.ts';
import type { Attributes } from './otlp/attributes.ts';
import type { OtlpSpan } from './otlp/shapes.ts';
import { cut } from './text.ts';

/** What OpenTelemetry calls a service that has no name. */
const UNNAMED_SERVICE = 'unknown_service';
const ERROR_LENGTH = 2_000;

const AGENT_NAMES = ['gen_ai.agent.name', 'gen_ai.agent.id', 'agent.name', 'ai.telemetry.functionId'];
const MODEL_NAMES = ['gen_ai.request.model', 'gen_ai.response.model', 'llm.model_name', 'ai.model.id'];

export interface SpanKey {
  traceId: string;
  spanId: string;
}

/** Another application's span. Nothing in it is trusted, and none of its attributes ties it to an incident. */
export interface ReceivedSpan extends SpanKey {
  parentId: string | null;
  service: string;
  name: string;
  startMs: number;
  durationMs: number;
  agent: string | null;
  model: string | null;
  tokens: Tokens | null;
  /** Null unless it failed. */
  errorClass: string | null;
  errorMessage: string | null;
  /** Cut for showing. */
  attributes: Attributes;
  content: SpanContent;
}

/** The source of the outputs that a service has sent. */
export function serviceSource(service: string): string {
  return `service:${service}`;
}

/** A span's id need only be unique in its trace. */
export function spanOutputId(source: string, { traceId, spanId }: SpanKey): string {
  return outputId(source, `${traceId}/${spanId}`);
}

export function spanOutput(source: string, span: ReceivedSpan, subject: Subject): Output & { turn: null } {
  const { service, traceId, spanId, agent, model } = span;
  return {
    id: spanOutputId(source, span),
    source,
    name: spanId,
    position: 0,
    at: new Date(span.startMs + span.durationMs).toISOString(),
    turn: null,
    span: { service, traceId, spanId, agent, model },
    subject,
  };
}

/** Gives the reason if the span cannot be taken. An output is never cut, or the rest would pass unread. */
export function receivedSpan(span: OtlpSpan, service: unknown): ReceivedSpan | string {
  const { traceId, spanId, attributes, status, startTimeUnixNano: startMs, endTimeUnixNano: endMs } = span;
  if (Object.keys(attributes).length > TRACE_LIMITS.attributes) {
    return `it has more than the limit of ${TRACE_LIMITS.attributes} attributes.`;
  }
  const content = contentOf(span);
  const { outputLength, reports, reportLength } = CASE_LIMITS;
  if (content.output.length > outputLength) return `its output is over the limit of ${outputLength} characters.`;
  if (content.unverified.length > reports || content.unverified.some(({ length }) => length > reportLength)) {
    return `"muster.unverified" is over the limit of ${reports} reports of ${reportLength} characters.`;
  }
  const thrown = span.events.find(({ name }) => name === 'exception')?.attributes ?? {};
  const ownName = content.kind === 'agent' ? [attributes['traceloop.entity.name'], span.name] : [];
  return {
    ...{ traceId, spanId, startMs, content },
    parentId: span.parentSpanId,
    service: firstName([service]) ?? UNNAMED_SERVICE,
    name: firstName([span.name]) ?? spanId,
    durationMs: Math.max(0, Math.round((endMs - startMs) * 1_000) / 1_000),
    agent: firstName([...AGENT_NAMES.map((name) => attributes[name]), ...ownName]),
    model: firstName(MODEL_NAMES.map((name) => attributes[name])),
    tokens: usageIn(attributes),
    errorClass: status.failed ? (firstName([attributes['error.type'], thrown['exception.type']]) ?? 'error') : null,
    errorMessage: status.failed && status.message ? cut(status.message, ERROR_LENGTH) : null,
    attributes: shownAttributes(attributes),
  };
}

function firstName(candidates: unknown[]): string | null {
  const name = candidates.find((given): given is string => typeof given === 'string' && given.trim() !== '');
  return name === undefined ? null : cut(name.replace(/\p{Cc}/gu, ' ').trim(), TRACE_LIMITS.nameLength);
}

/** The short ones go in first, so that a long conversation does not crowd out the model's name. */
function shownAttributes(attributes: Attributes): Attributes {
  const sized = Object.entries(attributes).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const shown = text.length > TRACE_LIMITS.attributeLength ? cut(text, TRACE_LIMITS.attributeLength) : value;
    return { name, shown, length: name.length + Math.min(text.length, TRACE_LIMITS.attributeLength) };
  });
  let room: number = TRACE_LIMITS.attributesLength;
  const kept = sized
    .sort((a, b) => a.length - b.length)
    .filter(({ length }) => {
      room -= length;
      return room >= 0;
    });
  const leftOut = sized.length - kept.length;
  return {
    ...Object.fromEntries(kept.map(({ name, shown }) => [name, shown])),
    ...(leftOut > 0 && { 'muster.attributes_left_out': leftOut }),
  };
}
