import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server for as long as the test lasts. It keeps each request, and `answer` gives `[status, json]` for it. */
async function loopback(answer) {
  const stand = { requests: [], answer };
  const server = createServer(async (incoming, response) => {
    const request = {
      url: new URL(incoming.url, stand.origin),
      headers: incoming.headers,
      body: await buffer(incoming),
    };
    stand.requests.push(request);
    const [status, json] = stand.answer(request);
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  stand.origin = `http://127.0.0.1:${server.address().port}`;
  return stand;
}

/** Stands in for Deepgram, and hears `transcript` in any recording. */
export async function deepgram(transcript) {
  const stand = await loopback(({ url, headers }) => {
    if (url.pathname !== '/v1/listen') return [404, {}];
    if (headers.authorization !== 'Token dg-secret') return [401, { err_msg: `Bad key ${headers.authorization}` }];
    return [200, { metadata: {}, results: { channels: [{ alternatives: [{ transcript, confidence: 0.93 }] }] } }];
  });
  return Object.assign(stand, { env: { DEEPGRAM_API_KEY: 'dg-secret', DEEPGRAM_BASE_URL: stand.origin } });
}

/** Stands in for a transcription endpoint in OpenAI's style, and hears `text` in any recording. */
export async function whisper(text) {
  const stand = await loopback(({ url }) =>
    url.pathname === '/v1/audio/transcriptions' ? [200, { text }] : [404, {}],
  );
  return Object.assign(stand, { env: { MUSTER_SPEECH_URL: `${stand.origin}/v1` } });
}

const MEANINGS = [/fire|blaze|inferno/i, /water|flood|leak|deluge/i];

/** A vector with one axis for fire, one for water, and one for all else. */
export function meaningOf(text) {
  const axes = MEANINGS.map((words) => Number(words.test(text)));
  return [...axes, Number(!axes.includes(1))];
}

/** Stands in for an embeddings endpoint, and answers out of order as one may. */
export async function embeddings() {
  const stand = await loopback(({ headers, body }) => {
    if (headers.authorization !== 'Bearer em-secret') return [401, {}];
    const data = JSON.parse(body).input.map((text, index) => ({ index, embedding: meaningOf(text) }));
    return [200, { data: data.reverse() }];
  });
  const url = `${stand.origin}/v1/embeddings`;
  const env = { MUSTER_EMBEDDINGS_URL: url, MUSTER_EMBEDDINGS_MODEL: 'tiny', MUSTER_EMBEDDINGS_KEY: 'em-secret' };
  return Object.assign(stand, { env });
}
