import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { reportFault } from '../../otel/faults.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Archive } from './archive.ts';
import { scrapeMetrics } from './metrics.ts';

/** Answers `GET /metrics` and `GET /healthz`, with no token, for a worker that has no API beside it. */
export async function serveMetrics(archive: Archive, host: string, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const path = request.method === 'GET' ? request.url?.split('?')[0] : undefined;
    if (path !== '/metrics') return void response.writeHead(path === '/healthz' ? 200 : 404).end();
    try {
      const { contentType, text } = await scrapeMetrics(archive);
      response.writeHead(200, { 'content-type': contentType }).end(text);
    } catch (error) {
      reportFault(error, { key: 'scrape' });
      response.writeHead(503).end('The store could not be read.\n');
    }
  });
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('invalid', `Cannot listen on ${host}:${port} (${error.code}). Choose another address or port.`);
  });
  return server;
}
