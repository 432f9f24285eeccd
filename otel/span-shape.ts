import { type Attributes, SpanStatusCode } from '@opentelemetry/api';
import { hrTimeToMilliseconds } from '@opentelemetry/core';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { BUILD } from './build.ts';
import { CONTENT, ERROR_TYPE, EVALUATION, GEN_AI, MUSTER } from './names.ts';
import { withoutSecrets } from './secrets.ts';
import { subjectOf } from './workflow-id.ts';

const DETAIL_LENGTH = 2_000;

/** What may leave without the opt-in. Anything unknown stays, since a library may put a prompt under any name. */
const PLAIN_NAMES = new Set<string>([...Object.values(GEN_AI), EVALUATION.name, EVALUATION.score, EVALUATION.label]);
const PLAIN_FAMILIES =
  /^(muster\.|server\.|temporal(Workflow|Activity|Update)Id$|run_id$|(error|exception)\.type$|http\.(route|request\.method|response\.status_code)$)/;

const CONTENT_NAMES = new Set<string>(Object.values(CONTENT));

export interface KeptSpan {
  traceId: string;
  spanId: string;
  parentId: string | null;
  name: string;
  status: 'ok' | 'error' | 'cancelled';
  detail: string | null;
  startMs: number;
  durationMs: number;
  attributes: Attributes;
  links: { traceId: string; spanId: string; attributes: Attributes }[];
  events: { name: string; atMs: number; attributes: Attributes }[];
}

/** For the store. Prompts and replies are left out, since the attempts hold them. */
export function keptSpan(span: ReadableSpan): KeptSpan {
  const { status, attributes } = settle(span);
  const kept = (all: Attributes = {}): Attributes => select(all, (name) => !CONTENT_NAMES.has(name));
  return {
    traceId: span.spanContext().traceId,
    spanId: span.spanContext().spanId,
    parentId: span.parentSpanContext?.spanId ?? null,
    name: span.name,
    status,
    detail: status === 'error' ? detailOf(span) : null,
    startMs: hrTimeToMilliseconds(span.startTime),
    durationMs: hrTimeToMilliseconds(span.duration),
    attributes: kept(attributes),
    links: span.links.map(({ context: { traceId, spanId }, attributes }) => ({
      traceId,
      spanId,
      attributes: kept(attributes),
    })),
    events: eventsOf(span, status).map(({ name, time, attributes }) => ({
      name,
      atMs: hrTimeToMilliseconds(time),
      attributes: kept(attributes),
    })),
  };
}

/** For a collector. The words of an error count as content, since they may quote a prompt or a reply. */
export function exportedSpan(span: ReadableSpan, withContent: boolean): ReadableSpan {
  const { status, attributes } = settle(span);
  const sent = (all: Attributes = {}): Attributes =>
    select(all, (name) => withContent || PLAIN_NAMES.has(name) || PLAIN_FAMILIES.test(name));
  const message = withContent ? detailOf(span) : String(attributes[ERROR_TYPE]);
  // Some of a live span's fields are getters, which a spread would lose.
  return Object.create(span, {
    spanContext: { value: () => span.spanContext() },
    status: { value: status === 'error' ? { code: SpanStatusCode.ERROR, message } : { code: SpanStatusCode.UNSET } },
    attributes: { value: sent(attributes) },
    links: { value: span.links.map((link) => ({ ...link, attributes: sent(link.attributes) })) },
    events: { value: eventsOf(span, status).map((event) => ({ ...event, attributes: sent(event.attributes) })) },
  });
}

/** Temporal's plugin calls a cancellation an error, gives no error a class, and marks whatever returns as OK. */
function settle(span: ReadableSpan): { status: KeptSpan['status']; attributes: Attributes } {
  const attributes = placed(span.attributes);
  if (wasCancelled(span)) {
    const { [ERROR_TYPE]: _none, ...rest } = attributes;
    return { status: 'cancelled', attributes: { ...rest, [MUSTER.outcome]: 'cancelled' } };
  }
  if (span.status.code !== SpanStatusCode.ERROR && !(ERROR_TYPE in attributes)) return { status: 'ok', attributes };
  const thrown = span.events.find(({ name }) => name === 'exception')?.attributes?.['exception.type'];
  return { status: 'error', attributes: { [ERROR_TYPE]: thrown ?? 'fault', ...attributes } };
}

/** Spans from workflows and from clients know their incident and round only by the workflow's id. */
function placed(attributes: Attributes): Attributes {
  const { incidentId, round } = subjectOf(attributes.temporalWorkflowId);
  return {
    ...(incidentId && { [GEN_AI.conversationId]: incidentId }),
    ...(round && { [MUSTER.round]: round }),
    ...(GEN_AI.operation in attributes && { [MUSTER.build]: BUILD }),
    ...attributes,
  };
}

function wasCancelled({ name, attributes, status }: ReadableSpan): boolean {
  if (attributes[MUSTER.outcome] === 'cancelled' || attributes[MUSTER.outcome] === 'aborted') return true;
  // An order misses a round only because the round has ended.
  return status.code === SpanStatusCode.ERROR && name === 'SignalWorkflow:order';
}

function eventsOf({ events }: ReadableSpan, status: KeptSpan['status']): ReadableSpan['events'] {
  return status === 'cancelled' ? events.filter(({ name }) => name !== 'exception') : events;
}

function detailOf({ status, events }: ReadableSpan): string {
  const thrown = events.find(({ name }) => name === 'exception')?.attributes?.['exception.message'];
  return withoutSecrets(status.message ?? String(thrown ?? '')).slice(0, DETAIL_LENGTH);
}

function select(attributes: Attributes, wanted: (name: string) => boolean): Attributes {
  const selected: Attributes = {};
  for (const name of Object.keys(attributes)) {
    if (!wanted(name)) continue;
    const value = attributes[name];
    const isProse = name.startsWith('exception.') || name === EVALUATION.explanation || CONTENT_NAMES.has(name);
    selected[name] = isProse && typeof value === 'string' ? withoutSecrets(value) : value;
  }
  return selected;
}
