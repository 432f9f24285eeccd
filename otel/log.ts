import { trace } from '@opentelemetry/api';
import { destination, type Level, levels, pino } from 'pino';
import { withoutSecrets } from './secrets.ts';

const asked = process.env.MUSTER_LOG_LEVEL?.toLowerCase() ?? '';
const chosen = asked === 'silent' || Object.hasOwn(levels.values, asked) ? asked : null;

/** JSON lines on standard error, each with the ids of the active span. Give it ids and classes, never a prompt. */
export const log = pino(
  {
    level: chosen ?? 'error',
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    hooks: { streamWrite: withoutSecrets },
    mixin() {
      const span = trace.getActiveSpan()?.spanContext();
      return span ? { trace_id: span.traceId, span_id: span.spanId } : {};
    },
  },
  destination({ fd: 2, sync: true }),
);

/** A command that runs for long says more than one that a person watches. `MUSTER_LOG_LEVEL` overrules both. */
export function setDefaultLogLevel(level: Level): void {
  log.level = chosen ?? level;
}
