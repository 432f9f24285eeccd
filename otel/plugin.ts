import { emptyResource } from '@opentelemetry/resources';
import { NoopSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';

/**
 * The plugin shapes workflow histories, so the client and the worker always have it. By itself it throws away the
 * spans that workflows make; a worker that wants them replaces its sink.
 */
export function createTracingPlugin(): OpenTelemetryPlugin {
  return new OpenTelemetryPlugin({ resource: emptyResource(), spanProcessor: new NoopSpanProcessor() });
}
