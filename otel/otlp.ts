import { ROOT_CONTEXT } from '@opentelemetry/api';
import { type ExportResult, ExportResultCode } from '@opentelemetry/core';
import { OTLPMetricExporter as GrpcMetrics } from '@opentelemetry/exporter-metrics-otlp-grpc';
import { OTLPMetricExporter as JsonMetrics } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPMetricExporter as ProtobufMetrics } from '@opentelemetry/exporter-metrics-otlp-proto';
import { OTLPTraceExporter as GrpcTraces } from '@opentelemetry/exporter-trace-otlp-grpc';
import { OTLPTraceExporter as JsonTraces } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufTraces } from '@opentelemetry/exporter-trace-otlp-proto';
import type { Resource } from '@opentelemetry/resources';
import { type MetricReader, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { NodeSDK } from '@opentelemetry/sdk-node';
import {
  AlwaysOnSampler,
  BatchSpanProcessor,
  type ReadableSpan,
  SamplingDecision,
  TraceIdRatioBasedSampler,
} from '@opentelemetry/sdk-trace-base';
import { metricsOf, type Sample } from './metrics.ts';
import { router } from './router.ts';
import type { Destination, TelemetrySettings } from './settings.ts';
import { exportedSpan } from './span-shape.ts';

const TRACE_EXPORTERS = { 'http/protobuf': ProtobufTraces, 'http/json': JsonTraces, grpc: GrpcTraces };
const METRIC_EXPORTERS = { 'http/protobuf': ProtobufMetrics, 'http/json': JsonMetrics, grpc: GrpcMetrics };

interface OtlpSetup {
  settings: TelemetrySettings;
  resource: Resource;
  readMetrics(): Promise<Sample[]>;
  onFailure(exporter: string, detail: string): void;
}

export interface Otlp {
  send(span: ReadableSpan): void;
  /** Sends what is left. With a dead collector this takes many seconds. */
  shutdown(): Promise<void>;
  /** Counts the exports that are still on their way as failed, and gives up on them. */
  abandon(): void;
}

interface Exporter<Batch> {
  export(batch: Batch, done: (result: ExportResult) => void): void;
  shutdown(): Promise<void>;
  forceFlush(): Promise<void>;
}

/** The exporters read headers, timeouts, compression and certificates from the standard variables themselves. */
export function startOtlp({ settings, resource, readMetrics, onFailure }: OtlpSetup): Otlp {
  const inFlight = new Set<{ name: string }>();

  function watched<Batch>(name: string, exporter: Exporter<Batch>): Exporter<Batch> {
    return {
      export(batch, done) {
        const attempt = { name };
        inFlight.add(attempt);
        exporter.export(batch, (result) => {
          const failed = inFlight.delete(attempt) && result.code !== ExportResultCode.SUCCESS;
          if (failed) onFailure(name, result.error?.message || 'The collector could not be reached.');
          done(result);
        });
      },
      shutdown: () => exporter.shutdown(),
      forceFlush: () => exporter.forceFlush(),
    };
  }

  function metricReader({ protocol, url }: Destination): MetricReader {
    const collect = async () => ({
      resourceMetrics: { resource, scopeMetrics: [metricsOf(await readMetrics(), Date.now())] },
      errors: [],
    });
    return new PeriodicExportingMetricReader({
      exporter: watched('otlp-metrics', new METRIC_EXPORTERS[protocol]({ url })),
      exportIntervalMillis: settings.metricIntervalMs,
      metricProducers: [{ collect }],
    });
  }

  const { traces, metrics } = settings;
  const batches =
    traces && new BatchSpanProcessor(watched('otlp-traces', new TRACE_EXPORTERS[traces.protocol]({ url: traces.url })));
  const share = new TraceIdRatioBasedSampler(settings.exportedShare);
  // Each list is given, since the SDK fills a missing one with an exporter to localhost.
  const sdk = new NodeSDK({
    resource,
    autoDetectResources: false,
    sampler: new AlwaysOnSampler(),
    spanProcessors: [router],
    metricReaders: metrics ? [metricReader(metrics)] : [],
    logRecordProcessors: [],
  });
  sdk.start();
  return {
    send(span) {
      if (share.shouldSample(ROOT_CONTEXT, span.spanContext().traceId).decision === SamplingDecision.NOT_RECORD) return;
      batches?.onEnd(exportedSpan(span, settings.withContent));
    },
    async shutdown() {
      await Promise.allSettled([batches?.shutdown(), sdk.shutdown()]);
    },
    abandon() {
      for (const { name } of inFlight) onFailure(name, 'The collector had not answered when the process stopped.');
      inFlight.clear();
    },
  };
}
