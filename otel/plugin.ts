import { resourceFromAttributes } from '@opentelemetry/resources';
import { NoopSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';

/** The plugin shapes workflow histories, so the client, the worker and the bundle always have it. */
export function createTracingPlugin(): OpenTelemetryPlugin {
  const resource = resourceFromAttributes({ 'service.name': 'muster' });
  return new OpenTelemetryPlugin({ resource, spanProcessor: new NoopSpanProcessor() });
}
