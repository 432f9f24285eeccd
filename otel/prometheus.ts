import { PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { emptyResource } from '@opentelemetry/resources';
import { metricsOf, type Sample } from './metrics.ts';

export const PROMETHEUS_CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export function prometheusText(samples: Sample[]): string {
  const [withoutTargetInfo, withoutScopeInfo] = [true, true];
  const serializer = new PrometheusSerializer('', false, undefined, withoutTargetInfo, withoutScopeInfo);
  return serializer.serialize({ resource: emptyResource(), scopeMetrics: [metricsOf(samples, Date.now())] });
}
