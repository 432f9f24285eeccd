import { randomInt } from 'node:crypto';
import getPort, { portNumbers } from 'get-port';

/**
 * A free port on loopback. Give a range below the ports that the system hands out, one of which any program could take
 * while its owner starts or restarts.
 */
export function lastingPortIn(lowest: number, highest: number): Promise<number> {
  return getPort({ host: '127.0.0.1', port: portNumbers(randomInt(lowest, highest - 1_000), highest) });
}
