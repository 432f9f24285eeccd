import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Answers nothing, and notes when each request is given up. */
export async function holdingServer(): Promise<{ url: string; requests: { aborted: boolean }[]; close(): void }> {
  const requests: { aborted: boolean }[] = [];
  const server = createServer((_request, response) => {
    const held = { aborted: false };
    requests.push(held);
    response.on('close', () => {
      held.aborted = true;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
