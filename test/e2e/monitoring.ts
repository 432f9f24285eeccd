import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { stringify } from 'yaml';
import { packagePath } from '../../files/package-path.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { lastingPort } from '../harness/ports.ts';
import { ADMIN_TOKEN } from '../harness/server.ts';

const find = (...names) =>
  names.map((name) => which.sync(name, { nothrow: true, path: `${process.env.PATH}:/usr/sbin` })).find(Boolean);

const PROGRAMS = {
  nginx: find('nginx'),
  prometheus: find('prometheus'),
  alertmanager: find('prometheus-alertmanager', 'alertmanager'),
};

export const lacksMonitoring = !Object.values(PROGRAMS).every(Boolean) && !process.env.CI;

/** Runs one of the programs for as long as the test lasts, and waits until it answers at `probe`. */
async function run(name, args, probe) {
  if (!PROGRAMS[name]) throw new Error(`No ${name} is on the PATH.`);
  const child = spawn(PROGRAMS[name], args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.on('data', (chunk) => {
    said += chunk;
  });
  const done = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGTERM');
    await done;
  });
  await eventually(async () => expect((await fetch(probe).catch(() => ({}))).status, said).toBe(200));
}

/** Gives `upstream` the path /muster/ and nothing else. It leaves the Host header and buffering at nginx's defaults. */
export function startNginx(port, upstream) {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  const folder = scratch({
    'nginx.conf': `daemon off; master_process off; pid nginx.pid; events {}
      http {
        access_log off; ${temporary.join(' ')}
        server {
          listen 127.0.0.1:${port};
          location / { return 404; }
          location /muster/ { proxy_pass ${upstream}/; }
        }
      }`,
  });
  const args = ['-p', folder, '-e', 'stderr', '-c', join(folder, 'nginx.conf')];
  return run('nginx', args, `http://127.0.0.1:${port}/muster/healthz`);
}

/** Prometheus with Muster's rules as they are shipped, and Alertmanager. Only their own intervals are short. */
export async function startPaging(musterPort, pagerUrl) {
  const [prometheus, alertmanager] = [`127.0.0.1:${await lastingPort()}`, `127.0.0.1:${await lastingPort()}`];
  const folder = scratch({
    'prometheus.yaml': stringify({
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: [packagePath('otel', 'alerts.yaml')],
      alerting: { alertmanagers: [{ static_configs: [{ targets: [alertmanager] }] }] },
      scrape_configs: [
        {
          job_name: 'muster',
          metrics_path: '/muster/metrics',
          authorization: { credentials: ADMIN_TOKEN },
          static_configs: [{ targets: [`127.0.0.1:${musterPort}`] }],
        },
      ],
    }),
    'alertmanager.yaml': stringify({
      route: {
        receiver: 'nobody',
        group_by: ['alertname'],
        group_wait: '0s',
        group_interval: '1s',
        routes: [{ matchers: ['severity="critical"'], receiver: 'pager' }],
      },
      receivers: [{ name: 'nobody' }, { name: 'pager', webhook_configs: [{ url: pagerUrl, send_resolved: true }] }],
    }),
  });
  const start = (name, address, ...more) =>
    run(
      name,
      [`--config.file=${join(folder, `${name}.yaml`)}`, `--web.listen-address=${address}`, ...more],
      `http://${address}/-/ready`,
    );
  await Promise.all([
    start('alertmanager', alertmanager, `--storage.path=${join(folder, 'alerts')}`, '--cluster.listen-address='),
    start('prometheus', prometheus, `--storage.tsdb.path=${join(folder, 'series')}`, '--rules.alert.resend-delay=1s'),
  ]);
  const query = async (expression) =>
    (await (await fetch(`http://${prometheus}/api/v1/query?query=${encodeURIComponent(expression)}`)).json()).data
      .result;
  return { query };
}
