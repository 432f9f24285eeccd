import type { Sample } from '../../otel/metrics.ts';
import type { Archive } from './archive.ts';

/** The figures of the whole installation, from the store. Every process on it gives the same. */
export async function readMetrics(archive: Archive, nowMs = Date.now()): Promise<Sample[]> {
  const samples = await Promise.all(archive.features.map((feature) => feature.metrics?.(archive, nowMs) ?? []));
  return samples.flat();
}

/** The answer to `GET /metrics`. */
export async function scrapeMetrics(archive: Archive): Promise<{ contentType: string; text: string }> {
  const { PROMETHEUS_CONTENT_TYPE, prometheusText } = await import('../../otel/prometheus.ts');
  return { contentType: PROMETHEUS_CONTENT_TYPE, text: prometheusText(await readMetrics(archive)) };
}

export function ageSample(name: Sample['name'], since: string | null | undefined, nowMs: number): Sample {
  return { name, labels: {}, value: since ? Math.max(0, nowMs - Date.parse(since)) / 1000 : 0 };
}
