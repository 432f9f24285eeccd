import { defaultStackParser, makeNodeTransport, NodeClient } from '@sentry/node';
import { BUILD } from './build.ts';

export interface FaultEvent {
  id: string | undefined;
  type: string;
  message: string;
  /** The text of a stack. */
  frames: string;
  spanId: string | undefined;
  tags: { trace_id: string | undefined } & Record<string, string | number | undefined>;
}

export interface SentryLine {
  send(event: FaultEvent): void;
  flush(timeoutMs: number): PromiseLike<boolean>;
}

/** A bare client: Sentry's integrations would add requests, console output and local variables, where prompts are. */
export function openSentry(dsn: string, undelivered: (why: unknown) => void): SentryLine {
  const client = new NodeClient({
    dsn,
    release: process.env.SENTRY_RELEASE || BUILD,
    environment: process.env.SENTRY_ENVIRONMENT,
    integrations: [],
    transport: makeNodeTransport,
    stackParser: defaultStackParser,
    sendClientReports: false,
  });
  if (!client.getDsn()) throw new Error('SENTRY_DSN is not a DSN.');
  client.on('afterSendEvent', (_event, { statusCode }) => {
    if (statusCode === undefined) undelivered('Sentry could not be reached.');
    else if (statusCode >= 300) undelivered(`Sentry answered ${statusCode}.`);
  });
  return {
    send({ id, type, message, frames, spanId, tags }) {
      client.captureEvent({
        ...(id && { event_id: id }),
        level: 'error',
        exception: { values: [{ type, value: message, stacktrace: { frames: defaultStackParser(frames) } }] },
        tags,
        ...(tags.trace_id && spanId && { contexts: { trace: { trace_id: tags.trace_id, span_id: spanId } } }),
      });
    },
    flush: (timeoutMs) => client.flush(timeoutMs),
  };
}
