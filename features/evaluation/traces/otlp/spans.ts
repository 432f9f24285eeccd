import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { z } from 'zod';
import { isRecord } from '../../../../files/shape.ts';
import { Refusal } from '../../../../protocol/refusal.ts';
import type { Bounds } from '../limits.ts';
import { type ReceivedSpan, receivedSpan } from '../span.ts';
import type { Document } from './json.ts';
import { otlpRequestSchema, otlpResourceSchema, otlpScopeSchema, otlpSpanSchema, requestsSchema } from './shapes.ts';

const LONGEST_TURN_MS = 10;
/** A span can have a document, a request, a resource and a scope to itself. */
const GROUPS_PER_SPAN = 4;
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

/** A span that is not read yet. `number` counts from 1 in its document. */
type Listed = Document & { number: number; service: unknown };

/** A bad span does not take the others with it, but anything wrong around the spans is refused. */
export async function spansIn(documents: Iterable<Document>, bounds: Bounds): Promise<ReadSpans> {
  const spans = new Map<string, ReceivedSpan>();
  const problems: string[] = [];
  const listed = listSpans(documents, bounds);
  let yieldedAt = Number.NEGATIVE_INFINITY;
  for (const { place, number, service, value } of listed) {
    if (performance.now() - yieldedAt > LONGEST_TURN_MS) {
      await yieldToOthers();
      yieldedAt = performance.now();
    }
    const parsed = otlpSpanSchema.safeParse(value);
    const key = `${parsed.data?.traceId}/${parsed.data?.spanId}`;
    if (spans.has(key)) continue;
    const span = parsed.success ? receivedSpan(parsed.data, service) : describe(parsed.error);
    if (typeof span === 'string') problems.push(`${place}, span ${number}: ${span}`);
    else spans.set(key, span);
  }
  return { spans: [...spans.values()], problems, count: listed.length };
}

function listSpans(documents: Iterable<Document>, bounds: Bounds): Listed[] {
  const listed: Listed[] = [];
  let groups = 0;
  for (const { place, value } of documents) {
    const refuse = (problem: string): Refusal => new Refusal('invalid', `${place}: ${problem}`);
    const open = <Group>(schema: z.ZodType<Group>, group: unknown): Group => {
      groups += 1;
      const limit = GROUPS_PER_SPAN * bounds.spans;
      if (groups > limit) throw refuse(`has more than the limit of ${limit} requests, resources and scopes. Split it.`);
      const parsed = schema.safeParse(group);
      if (!parsed.success) throw refuse(describe(parsed.error));
      return parsed.data;
    };
    const before = listed.length;
    const groupsOfSpans = open(requestsSchema, value)
      .map((request) => open(otlpRequestSchema, unwrapped(request, place)))
      .flatMap(({ resourceSpans, batches }) => resourceSpans.concat(batches))
      .map((resource) => open(otlpResourceSchema, resource))
      .flatMap(({ resource, scopeSpans, instrumentationLibrarySpans }) =>
        scopeSpans
          .concat(instrumentationLibrarySpans)
          .map((scope) => ({ service: resource?.attributes['service.name'], ...open(otlpScopeSchema, scope) })),
      );
    for (const { service, spans } of groupsOfSpans) {
      if (listed.length + spans.length > bounds.spans) {
        throw refuse(`has more than the limit of ${bounds.spans} spans. Split it.`);
      }
      for (const span of spans) listed.push({ place, number: listed.length - before + 1, service, value: span });
    }
  }
  return listed;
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
