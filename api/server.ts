import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { judgeSpansUntil } from '../features/evaluation/traces/judging.ts';
import { notifyUntil } from '../features/webhook/notify.ts';
import type { Archive } from '../service/process/archive.ts';
import { TemporalLink } from '../service/process/temporal-link.ts';
import { createApp } from './app.ts';
import { CONSOLE_FOLDER } from './console-folder.ts';
import { HTTP_LIMITS } from './limits.ts';

const IDLE_SWEEP_MS = 50;

interface ServerOptions {
  host: string;
  port: number;
  consoleFolder?: string;
}

export interface RunningServer {
  /** Where a browser on this machine finds it. */
  origin: string;
  temporal: TemporalLink;
  /** Ends the streams, lets requests in flight finish, and then stops the worker. The archive stays open. */
  drain(): Promise<void>;
}

/** Resolves once it listens, which does not wait for Temporal. */
export async function startServer(
  archive: Archive,
  env: NodeJS.ProcessEnv,
  options: ServerOptions,
): Promise<RunningServer> {
  const { host, port, consoleFolder = CONSOLE_FOLDER } = options;
  const temporal = new TemporalLink(archive, env);
  const server = createServer({ requestTimeout: HTTP_LIMITS.requestMs, headersTimeout: HTTP_LIMITS.requestMs });
  await once(server.listen(port, host), 'listening').catch(async (cause: unknown) => {
    await temporal.close();
    throw new Error(`Cannot listen on ${host}, port ${port}. Choose another with --port or --host`, { cause });
  });
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const app = createApp({ archive, temporal, draining: draining.signal }, consoleFolder);
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  const notifying = notifyUntil(archive, draining.signal);
  const judging = judgeSpansUntil(archive, draining.signal);

  return {
    origin: originOf(server.address() as AddressInfo),
    temporal,
    async drain() {
      draining.abort();
      // A kept-alive connection falls idle only once its last response has ended.
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), HTTP_LIMITS.drainMs);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
      await Promise.all([temporal.close(), notifying, judging]);
    },
  };
}

function originOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://localhost:${port}`;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}
