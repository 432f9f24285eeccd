import { createServer } from 'node:http';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { openArchive } from '../../features/index.ts';
import { readTelemetrySettings } from '../../otel/settings.ts';
import { launch, muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { seriesIn } from '../harness/metrics.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { listen, otlpReceiver } from '../harness/otlp-receiver.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { sentryReceiver } from '../harness/sentry-receiver.ts';

const place = () => ({ MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') });
const logLines = (stderr) =>
  stderr
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

describe('a command that exports', () => {
  it('exits without waiting for a collector that never answers, and counts what it gave up', async () => {
    const collector = await otlpReceiver({ silent: true });
    // A command that waited for these would outlast the test.
    const patient = { OTEL_EXPORTER_OTLP_TIMEOUT: '900000', OTEL_BSP_EXPORT_TIMEOUT: '900000' };
    const env = { ...place(), ...collector.env, ...patient };
    const { code, stdout, stderr } = await muster(['run', 'table/clinic', '--id', 'i', '--json'], env);
    expect({ code, stderr, status: JSON.parse(stdout).status }).toEqual({ code: 0, stderr: '', status: 'closed' });

    const { store } = await openArchive(env);
    onTestFinished(() => store.close());
    expect(await store.counters.exportFailures()).toMatchObject([
      { exporter: 'otlp-metrics' },
      { exporter: 'otlp-traces' },
    ]);
    expect(await store.spans.turns('i', 1)).not.toEqual([]);
  });

  it('reports the fault that ends it, but not bad input', async () => {
    const sentry = await sentryReceiver();
    const env = { SENTRY_DSN: sentry.dsn, MUSTER_DATA: scratch({ 'muster.db': 'not a database, '.repeat(20) }) };
    expect((await muster(['prune', '--older-than', 'soon'], env)).code).toBe(2);
    expect((await muster(['prune'], env)).code).toBe(1);
    expect(sentry.events).toMatchObject([{ exception: { values: [{ value: expect.stringContaining('database') }] } }]);
  });
});

describe('muster worker', () => {
  it('does the work, serves metrics, logs JSON with the trace id, exports by gRPC and stops cleanly', async () => {
    const collector = await otlpReceiver({ protocol: 'grpc' });
    const rig = await openMuster();
    await rig.stopWorker();
    const env = { ...rig.env, ...collector.env, OTEL_SERVICE_NAME: 'east', OTEL_EXPORTER_OTLP_HEADERS: 'team=sre' };
    const worker = launch(['worker', '--metrics-port', '0'], { ...env, OTEL_BSP_SCHEDULE_DELAY: '50' });
    await rig.start('i', CLINIC);
    await rig.until('i', { status: 'closed' });

    const { address, port } = logLines(worker.stderr).find(({ metrics }) => metrics).metrics;
    expect(address).toBe('127.0.0.1');
    const series = seriesIn(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text());
    expect(series).toMatchObject({ 'muster_rounds_total{outcome="committed"}': 1 });
    const round = await eventually(() => {
      const found = collector.spans.find(({ name }) => name === 'invoke_workflow round');
      expect(found).toMatchObject({ resource: { 'service.name': 'east' } });
      return found;
    });
    expect(collector.headers.team).toBe('sre');
    expect(logLines(worker.stderr)).toContainEqual(
      expect.objectContaining({ incident: 'i', round: 1, outcome: 'agreed', trace_id: round.traceId }),
    );

    worker.child.kill('SIGTERM');
    expect(await worker.done).toMatchObject({ code: 0, stdout: '' });
  });

  it('says so when its port is taken', async () => {
    const { code, stderr } = await muster(['worker', '--metrics-port', String(await listen(createServer()))], place());
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('EADDRINUSE') });
  });
});

describe('the standard variables', () => {
  const base = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:1/otlp/' };

  it('send nothing anywhere unless they say where', () => {
    for (const env of [{}, { OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }, { ...base, OTEL_SDK_DISABLED: 'TRUE' }]) {
      expect(readTelemetrySettings(env)).toMatchObject({ traces: null, metrics: null, withContent: false });
    }
  });

  it('are read for each signal', () => {
    const env = { ...base, OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: 'http://127.0.0.1:2/m' };
    expect(readTelemetrySettings(env)).toMatchObject({
      traces: { url: 'http://127.0.0.1:1/otlp/v1/traces' },
      metrics: { url: 'http://127.0.0.1:2/m' },
    });
    expect(readTelemetrySettings({ ...env, OTEL_METRICS_EXPORTER: 'none' }).metrics).toBeNull();
  });

  it.each([
    ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4318'],
    ['OTEL_EXPORTER_OTLP_PROTOCOL', 'thrift'],
    ['OTEL_METRIC_EXPORT_INTERVAL', '1m'],
  ])('are refused by name when %s is %s', (name, value) => {
    expect(() => readTelemetrySettings({ ...base, [name]: value })).toThrow(name);
  });
});
