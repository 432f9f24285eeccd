import { setTimeout as sleep } from 'node:timers/promises';
import { detectResources, envDetector, type Resource, resourceFromAttributes } from '@opentelemetry/resources';
import { AlwaysOnSampler, type ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { Batcher } from './batch.ts';
import { BUILD } from './build.ts';
import { flushFaults, watchUndeliveredFaults } from './faults.ts';
import { log } from './log.ts';
import type { Sample } from './metrics.ts';
import type { Otlp } from './otlp.ts';
import { router, type SpanOutlet } from './router.ts';
import { withoutSecrets } from './secrets.ts';
import type { TelemetrySettings } from './settings.ts';
import { type KeptSpan, keptSpan } from './span-shape.ts';

/** How long a process that stops waits for a collector. */
const LAST_EXPORT_MS = 750;
const DETAIL_LENGTH = 300;

/** What telemetry needs of the store. */
interface Keeper {
  addSpans(spans: KeptSpan[]): Promise<void>;
  addCounts(counts: Sample[]): Promise<void>;
  failExport(exporter: string, detail: string): Promise<void>;
  readMetrics(): Promise<Sample[]>;
}

export interface Telemetry {
  resource: Resource;
  /** Stores a finished span, and exports it. */
  emit: SpanOutlet;
  /** Stores a span, unless it is there already. It is never exported. */
  restore: SpanOutlet;
  count(name: Sample['name'], labels: Sample['labels'], value?: number): void;
  /** Resolves once the store has what was emitted and counted so far. */
  flush(): Promise<void>;
  /** Call it before the store closes. */
  close(): Promise<void>;
}

export async function startTelemetry(settings: TelemetrySettings, keeper: Keeper): Promise<Telemetry> {
  // No other detector: the process's would send its arguments, and the clouds' would call out.
  const resource = resourceFromAttributes({ 'service.name': 'muster', 'service.version': BUILD }).merge(
    detectResources({ detectors: [envDetector] }),
  );
  let failuresStored: Promise<void> = Promise.resolve();
  function onFailure(exporter: string, words: string): void {
    const detail = withoutSecrets(words).slice(0, DETAIL_LENGTH);
    log.warn({ exporter, detail }, 'An export failed.');
    failuresStored = failuresStored.then(() => keeper.failExport(exporter, detail)).catch(() => {});
  }

  let otlp: Otlp | undefined;
  if (settings.traces || settings.metrics) {
    // The whole SDK loads every exporter, so only a process that exports pays for it.
    otlp = (await import('./otlp.ts')).startOtlp({ settings, resource, readMetrics: keeper.readMetrics, onFailure });
  } else if (!settings.disabled) {
    new NodeTracerProvider({ resource, sampler: new AlwaysOnSampler(), spanProcessors: [router] }).register();
  }

  const spans = new Batcher(keeper.addSpans, (detail) => onFailure('store', detail));
  const counts = new Batcher(keeper.addCounts, (detail) => onFailure('store', detail));
  const restore = (span: ReadableSpan): void => (settings.disabled ? undefined : spans.add(keptSpan(span)));
  const emit = (span: ReadableSpan): void => {
    restore(span);
    otlp?.send(span);
  };
  const flush = async (): Promise<void> => void (await Promise.all([spans.flush(), counts.flush()]));
  const leaveRouter = router.open(emit);
  const stopWatching = watchUndeliveredFaults((detail) => onFailure('sentry', detail));
  return {
    resource,
    emit,
    restore,
    count: (name, labels, value = 1) => counts.add({ name, labels, value }),
    flush,
    async close() {
      leaveRouter();
      await flush();
      const [delivered] = await Promise.all([
        flushFaults(),
        Promise.race([otlp?.shutdown(), sleep(LAST_EXPORT_MS, undefined, { ref: false })]),
      ]);
      if (!delivered) onFailure('sentry', 'Sentry had not answered when the process stopped.');
      otlp?.abandon();
      stopWatching();
      await failuresStored;
    },
  };
}
