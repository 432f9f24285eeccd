import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { listen } from './otlp-receiver.ts';

/** Sentry's envelope endpoint. `events` holds the decoded events, and `raw` the text of every request. */
export async function sentryReceiver({ status = 200 } = {}) {
  const receiver = { events: [], raw: '', dsn: '' };
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const text = (request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body).toString();
    receiver.raw += text;
    // After the envelope's own header, each item is a line of header and a line of payload.
    const lines = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    receiver.events.push(...lines.filter((_line, index) => index % 2 === 0 && lines[index - 1]?.type === 'event'));
    response.writeHead(status).end('{}');
  });
  receiver.dsn = `http://public@127.0.0.1:${await listen(server)}/1`;
  return receiver;
}
