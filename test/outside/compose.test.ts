import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Connection } from '@temporalio/client';
import { describe, expect, inject, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../files/package-path.ts';
import { obtainTemporal } from '../../temporal/program.ts';
import { TUNING } from '../../temporal/server-process.ts';
import { composeConfig, lacksCompose, SECRETS } from '../harness/compose.ts';
import { scratch } from '../harness/files.ts';

const read = (...path) => readFileSync(packagePath(...path), 'utf8');

describe.skipIf(lacksCompose)('docker-compose.yml', () => {
  it.each(Object.keys(SECRETS))('has no default for %s', (secret) => {
    expect(composeConfig({ ...SECRETS, [secret]: '' })).toMatchObject({
      status: expect.toSatisfy(Boolean),
      stderr: expect.stringContaining(secret),
    });
  });

  it('pins its images, checks health, and publishes on loopback alone', () => {
    const { services, volumes } = JSON.parse(composeConfig().stdout);
    expect(Object.keys(services)).toHaveLength(11);
    for (const [name, service] of Object.entries(services)) {
      const images = service.image ?? service.build.args?.IMAGE ?? read('Dockerfile').match(/(?<=^FROM )\S+/gm);
      for (const image of [images].flat()) expect(image, name).toMatch(/:\D*\d+\.\d+/);
      expect(service.restart === undefined || service.healthcheck.test.length > 0, name).toBe(true);
      for (const port of service.ports ?? []) expect(port.host_ip, name).toBe('127.0.0.1');
      for (const { type, source } of service.volumes ?? [])
        expect(type === 'bind' ? existsSync(source) : source in volumes, source).toBe(true);
    }
  });

  it('gives Prometheus a config that promtool accepts', () => {
    const folder = scratch({
      'prometheus.yml': read('deploy', 'prometheus.yaml'),
      'alerts.yaml': read('otel', 'alerts.yaml'),
    });
    expect(execFileSync('promtool', ['check', 'config', join(folder, 'prometheus.yml')], { encoding: 'utf8' })).toMatch(
      /\d+ rules found/,
    );
  });
});

it('tunes Temporal as the embedded server is tuned', () => {
  const tuning = Object.entries(parse(read('deploy', 'temporal-tuning.yaml'))).map(([key, [{ value }]]) => [
    key,
    value,
  ]);
  expect(Object.fromEntries(tuning)).toMatchObject(TUNING);
});

it('makes the namespace with 30 days of history, and can run again', async () => {
  const address = inject('temporalAddress');
  const env = {
    PATH: `${dirname(await obtainTemporal(process.env))}:${process.env.PATH}`,
    HOME: scratch(),
    TEMPORAL_ADDRESS: address,
    TEMPORAL_NAMESPACE: 'composed',
  };
  for (const _run of [1, 2]) execFileSync('sh', [packagePath('deploy', 'temporal-namespace.sh')], { env });

  const connection = await Connection.connect({ address });
  const { config } = await connection.workflowService
    .describeNamespace({ namespace: 'composed' })
    .finally(() => connection.close());
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBe(30 * 86_400);
});
