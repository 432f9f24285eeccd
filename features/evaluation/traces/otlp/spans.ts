import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { z } from 'zod';
import { isRecord } from '../../../../files/shape.ts';
import { Refusal } from '../../../../protocol/refusal.ts';
import type { Bounds } from '../limits.ts';
import { type ReceivedSpan, receivedSpan } from '../span.ts';
import type { Document } from './json.ts';
import { otlpRequestSchema, otlpSpanSchema } from './shapes.ts';

const SPANS_BETWEEN_YIELDS = 100;
const SPAN_LISTS = ['resourceSpans', 'batches'];
/** The Collector's file exporter writes every signal to one file. */
const OTHER_SIGNALS = ['resourceMetrics', 'resourceLogs'];

export interface ReadSpans {
  /** Each once, as it first came. */
  spans: ReceivedSpan[];
  /** One for each span that could not be taken. */
  problems: string[];
  /** Of all that were listed, repeats included. */
  count: number;
}

export async function spansIn(documents: Document[], bounds: Bounds): Promise<ReadSpans> {
  const listed = documents.flatMap(listSpans);
  const beyond = listed[bounds.spans];
  if (beyond) {
    throw new Refusal('invalid', `${beyond.place}: has more than the limit of ${bounds.spans} spans. Split it.`);
  }
  const spans = new Map<string, ReceivedSpan>();
  const problems: string[] = [];
  for (const [index, { place, number, service, value }] of listed.entries()) {
    if (index % SPANS_BETWEEN_YIELDS === 0) await yieldToOthers();
    const parsed = otlpSpanSchema.safeParse(value);
    const span = parsed.success ? receivedSpan(parsed.data, service) : describe(parsed.error);
    if (typeof span === 'string') problems.push(`${place}, span ${number}: ${span}`);
    else if (!spans.has(span.traceId + span.spanId)) spans.set(span.traceId + span.spanId, span);
  }
  return { spans: [...spans.values()], problems, count: listed.length };
}

function listSpans({ place, value }: Document): (Document & { number: number; service: unknown })[] {
  return [value]
    .flat()
    .flatMap((request) => {
      const parsed = otlpRequestSchema.safeParse(unwrapped(request, place));
      if (!parsed.success) throw new Refusal('invalid', `${place}: ${describe(parsed.error)}`);
      return [...parsed.data.resourceSpans, ...parsed.data.batches];
    })
    .flatMap(({ resource, scopeSpans, instrumentationLibrarySpans }) =>
      [...scopeSpans, ...instrumentationLibrarySpans]
        .flatMap(({ spans }) => spans)
        .map((span) => ({ service: resource?.attributes['service.name'], value: span })),
    )
    .map((span, index) => ({ ...span, place, number: index + 1 }));
}

/** Tempo's second API puts the request in `trace`, and Jaeger's third in `result`. */
function unwrapped(given: unknown, place: string): unknown {
  const inner = isRecord(given) ? (given.trace ?? given.result ?? given) : given;
  const request = isRecord(inner) && 'resource_spans' in inner ? inCamelCase(inner) : inner;
  if (isRecord(request)) {
    const isKnown = [...SPAN_LISTS, ...OTHER_SIGNALS].some((name) => name in request);
    if (isKnown || Object.keys(request).length === 0) return request;
  }
  throw new Refusal('invalid', `${place}: is not OTLP/JSON, since it has no "resourceSpans" or "batches".`);
}

/** The names of attributes are values in OTLP, so they stay as they are. */
function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (!isRecord(value)) return value;
  const renamed = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [renamed(name), inCamelCase(inner)]));
}

function describe({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.length ? `"${issue.path.join('.')}"` : 'it'} ${issue?.message}.`;
}
