import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from './otlp-receiver.ts';

/** Keeps each request, and answers with its present `status` and `headers` once `held` has resolved. */
export async function hookReceiver(status = 204) {
  const hook = { status, headers: { Location: '/elsewhere' }, held: undefined, requests: [], url: '' };
  const server = createServer(async (request, response) => {
    const { status, headers, held } = hook;
    const body = await text(request);
    hook.requests.push({ path: request.url, headers: request.headers, body, status, atMs: Date.now() });
    await held;
    response.writeHead(status, headers).end();
  });
  hook.url = `http://127.0.0.1:${await listen(server)}/hook`;
  return hook;
}
