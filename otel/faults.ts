import { createHash } from 'node:crypto';
import { isSpanContextValid, trace } from '@opentelemetry/api';
import { LRUCache } from 'lru-cache';
import { log } from './log.ts';
import { withoutSecrets } from './secrets.ts';
import type { FaultEvent, SentryLine } from './sentry.ts';

const REMEMBERED_FAULTS = 1_000;
const FLUSH_MS = 1_000;
const MESSAGE_LENGTH = 1_000;

interface FaultContext {
  incidentId?: string | undefined;
  round?: number | undefined;
  /** The active span's, unless given. */
  traceId?: string | undefined;
  /** More tags, such as the activity or the route. */
  tags?: Record<string, string | undefined>;
  /** Faults with the same key are one fault, such as the attempts of an activity. */
  key?: string;
  /** Sent in place of the error's own words, where those could quote a prompt, a reply or an observation. */
  summary?: string;
}

const reportedErrors = new WeakSet<Error>();
const reportedKeys = new LRUCache<string, true>({ max: REMEMBERED_FAULTS });
const watchers = new Set<(detail: string) => void>();
let line: { dsn: string; opened: Promise<SentryLine> } | undefined;

/**
 * Logs a real fault and, if `SENTRY_DSN` is set, sends it to Sentry, once however often it is reported. It never throws
 * and never waits. A refusal, a cancellation or an escalation is not a fault.
 */
export function reportFault(thrown: unknown, context: FaultContext = {}): void {
  const event = firstReport(thrown, context);
  if (!event) return;
  log.error({ ...event.tags, type: event.type }, event.message);
  send(event);
}

/** For the fault that ends a command, which its user has been shown. It waits briefly for Sentry. */
export async function reportLastFault(thrown: unknown): Promise<void> {
  const event = firstReport(thrown, {});
  if (event) send(event);
  await flushFaults();
}

/** Gives false if faults were still on their way when the time was up. */
export async function flushFaults(): Promise<boolean> {
  return (await line?.opened.then((sentry) => sentry.flush(FLUSH_MS)).catch(() => false)) ?? true;
}

/** `watcher` hears of each fault that Sentry did not take, until the returned function is called. */
export function watchUndeliveredFaults(watcher: (detail: string) => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

function firstReport(thrown: unknown, context: FaultContext): FaultEvent | null {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { key, incidentId, round, summary } = context;
  if (reportedErrors.has(error) || (key !== undefined && reportedKeys.has(key))) return null;
  reportedErrors.add(error);
  if (key !== undefined) reportedKeys.set(key, true);

  const active = trace.getActiveSpan()?.spanContext();
  const span = active && isSpanContextValid(active) ? active : undefined;
  const origin = error.cause instanceof Error ? error.cause : error;
  return {
    // Sentry keeps one event for each id, which also joins the reports of different workers.
    id: key && createHash('sha256').update(key).digest('hex').slice(0, 32),
    type: error.name,
    message: withoutSecrets(summary ?? error.message).slice(0, MESSAGE_LENGTH),
    // A stack begins with the message, whose lines could pass for frames.
    frames: (origin.stack ?? '').replace(origin.message, ''),
    spanId: span?.spanId,
    tags: { incident: incidentId, round, trace_id: context.traceId ?? span?.traceId, ...context.tags },
  };
}

/** Sentry is loaded by the first fault, so a run without one never pays for it. */
function send(event: FaultEvent): void {
  const dsn = process.env.SENTRY_DSN;
  if (!dsn) return;
  const undelivered = (why: unknown): void => {
    for (const watcher of watchers) watcher(String(why));
  };
  if (line?.dsn !== dsn)
    line = { dsn, opened: import('./sentry.ts').then(({ openSentry }) => openSentry(dsn, undelivered)) };
  line.opened.then((sentry) => sentry.send(event)).catch(undelivered);
}
