import { readTelemetrySettings, TelemetrySettingError, type TelemetrySettings } from '../../otel/settings.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Archive } from './archive.ts';
import { readMetrics } from './metrics.ts';

export function telemetrySettings(env: NodeJS.ProcessEnv): TelemetrySettings {
  try {
    return readTelemetrySettings(env);
  } catch (error) {
    throw error instanceof TelemetrySettingError
      ? new Refusal('invalid', `The environment is wrong. ${error.message}`)
      : error;
  }
}

/** Sends this process's spans and counts to the archive's store, and wherever the settings point. */
export async function openTelemetry(archive: Archive, settings: TelemetrySettings): Promise<Telemetry> {
  const { startTelemetry } = await import('../../otel/telemetry.ts');
  const { spans, counters } = archive.store;
  return startTelemetry(settings, {
    addSpans: (finished) => spans.add(finished),
    addCounts: (counts) => counters.add(counts),
    failExport: (exporter, detail) => counters.failExport(exporter, detail),
    readMetrics: () => readMetrics(archive),
  });
}
