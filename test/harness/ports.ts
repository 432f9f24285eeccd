import { randomInt } from 'node:crypto';
import getPort, { portNumbers } from 'get-port';

/** Below the range from which the system hands out ports, so that nothing takes it while its owner is dead. */
export const lastingPort = () => getPort({ host: '127.0.0.1', port: portNumbers(randomInt(20_000, 29_000), 30_000) });
