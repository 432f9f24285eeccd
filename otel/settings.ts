const PROTOCOLS = ['http/protobuf', 'http/json', 'grpc'] as const;

export interface Destination {
  url: string;
  protocol: (typeof PROTOCOLS)[number];
}

export interface TelemetrySettings {
  disabled: boolean;
  traces: Destination | null;
  metrics: Destination | null;
  /** Whether prompts, replies and the words of errors may leave the machine. */
  withContent: boolean;
  /** The share of traces that is exported. The store gets all. */
  exportedShare: number;
  metricIntervalMs: number;
}

/** A variable that cannot be understood. The message names it. */
export class TelemetrySettingError extends Error {}

/** Unlike the SDK, this never falls back on localhost: with no endpoint named and no exporter asked for, nothing is sent. */
export function readTelemetrySettings(env: NodeJS.ProcessEnv): TelemetrySettings {
  const disabled = word(env.OTEL_SDK_DISABLED) === 'true';
  return {
    disabled,
    traces: disabled ? null : destinationOf(env, 'TRACES'),
    metrics: disabled ? null : destinationOf(env, 'METRICS'),
    withContent: ['true', 'span_only', 'span_and_event'].includes(
      word(env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT),
    ),
    exportedShare: exportedShareOf(env),
    metricIntervalMs: numberOf(env, 'OTEL_METRIC_EXPORT_INTERVAL', 1, 86_400_000) ?? 60_000,
  };
}

function destinationOf(env: NodeJS.ProcessEnv, signal: 'TRACES' | 'METRICS'): Destination | null {
  const exporter = word(env[`OTEL_${signal}_EXPORTER`]);
  if (exporter !== '' && !exporter.split(/\s*,\s*/).includes('otlp')) return null;
  const named = (setting: string): string | undefined =>
    [`OTEL_EXPORTER_OTLP_${signal}_${setting}`, `OTEL_EXPORTER_OTLP_${setting}`].find((name) => word(env[name]));
  const endpointName = named('ENDPOINT');
  if (!endpointName && exporter === '') return null;

  const protocolName = named('PROTOCOL');
  const protocol = protocolName ? PROTOCOLS.find((known) => known === word(env[protocolName])) : 'http/protobuf';
  if (!protocol) throw new TelemetrySettingError(`${protocolName} must be one of ${PROTOCOLS.join(', ')}.`);
  const isGrpc = protocol === 'grpc';
  const endpoint = (endpointName && env[endpointName]?.trim()) || `http://localhost:${isGrpc ? 4317 : 4318}`;
  if (isGrpc) return { protocol, url: endpoint };
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new TelemetrySettingError(`${endpointName} must be a URL that starts with http:// or https://.`);
  }
  const isWhole = endpointName?.includes(signal);
  return { protocol, url: isWhole ? endpoint : `${endpoint.replace(/\/$/, '')}/v1/${signal.toLowerCase()}` };
}

function exportedShareOf(env: NodeJS.ProcessEnv): number {
  const sampler = word(env.OTEL_TRACES_SAMPLER);
  if (sampler.endsWith('always_off')) return 0;
  return sampler.endsWith('traceidratio') ? (numberOf(env, 'OTEL_TRACES_SAMPLER_ARG', 0, 1) ?? 1) : 1;
}

function numberOf(env: NodeJS.ProcessEnv, name: string, min: number, max: number): number | null {
  if (word(env[name]) === '') return null;
  const value = Number(env[name]);
  if (value >= min && value <= max) return value;
  throw new TelemetrySettingError(`${name} must be a number from ${min} to ${max}.`);
}

function word(value: string | undefined): string {
  return value?.trim().toLowerCase() ?? '';
}
