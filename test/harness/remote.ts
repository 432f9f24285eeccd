import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { defineAgent } from '../../sdk/index.ts';
import { scratch } from './files.ts';
import { listen } from './otlp-receiver.ts';

/** Accepts what it may, and proposes the best plan that it has not tried. */
export function obliging(turn) {
  for (const { planHash } of turn.plans) turn.submitMessage({ kind: 'ACCEPT', planHash, text: 'Fine.' });
  const cites = turn.getLocalObservations().map(({ id }) => id);
  turn.search().some((plan) => turn.submitMessage({ kind: 'PROPOSE', plan, cites, text: 'Mine.' }).sent);
}

/** A remote agent made with the package's own API, on a free port. */
export async function remoteAgent({ takeTurn = obliging, skill = 'haggling', ...options } = {}) {
  const definition = { name: 'Test', description: 'For tests.', skills: [{ id: skill, description: '' }], takeTurn };
  const agent = await defineAgent(definition).listen({ keyFile: join(scratch(), 'agent.key'), ...options });
  let closed;
  const close = () => {
    closed ??= agent.close();
    return closed;
  };
  onTestFinished(close);
  return { ...agent, close };
}

/** A server with a sound card, which answers turns as `answer(request, response)` likes. It keeps what it was sent. */
export async function handmadeAgent(publicKey, answer, changeCard = (card) => card) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
      const extensions = [{ uri: 'urn:muster:turn:1', params: { publicKey } }];
      return response.end(JSON.stringify(changeCard({ supportedInterfaces, capabilities: { extensions } })));
    }
    const { id, method, params } = await json(request);
    const received = { method, params, headers: request.headers, turn: params.message.parts[0].data };
    requests.push(received);
    const result = await answer(received.turn, response);
    if (result) response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return { url, requests };
}
