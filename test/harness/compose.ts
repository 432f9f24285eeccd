import { spawnSync } from 'node:child_process';
import which from 'which';
import { packagePath } from '../../files/package-path.ts';

export const lacksCompose = !which.sync('docker-compose', { nothrow: true }) && !process.env.CI;

export const SECRETS = {
  POSTGRES_PASSWORD: 'p@ss/word',
  MUSTER_ADMIN_TOKEN: 'an-admin-token-for-this-test-alone',
  GRAFANA_PASSWORD: 'grafana',
};

/** `docker-compose config`, which needs no container engine. */
export function composeConfig(env = SECRETS) {
  const args = ['--env-file', '/dev/null', '--file', packagePath('docker-compose.yml'), 'config', '--format', 'json'];
  return spawnSync('docker-compose', args, {
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    encoding: 'utf8',
  });
}
