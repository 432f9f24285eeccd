import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { A2A_VERSION_HEADER, AGENT_CARD_PATH, AgentCard, ListTasksResponse } from '@a2a-js/sdk';
import { DefaultRequestHandler, JsonRpcTransportHandler, ServerCallContext, type TaskStore } from '@a2a-js/sdk/server';
import { getRequestListener } from '@hono/node-server';
import { context, propagation } from '@opentelemetry/api';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { TURN_EXTENSION } from '../agents/remote/wire.ts';
import { deriveSigner } from '../protocol/signature.ts';
import { keptSecret } from '../store/secret-file.ts';
import type { AgentDefinition, ListeningAgent, ListenOptions } from './agent-definition.ts';
import { SIGNAL, turnExecutor } from './agent-executor.ts';

const LOOPBACK = '127.0.0.1';
const REQUEST_BYTES = 16 * 1024 * 1024;

/** A task would hold the agent's view, and anyone can list tasks. */
const NO_TASKS: TaskStore = {
  save: async () => {},
  load: async () => undefined,
  list: async () => ListTasksResponse.fromJSON({}),
};

export async function serveAgent(definition: AgentDefinition, options: ListenOptions): Promise<ListeningAgent> {
  const { keyFile, port = 0, host = LOOPBACK, serviceKeys } = options;
  if ((host !== LOOPBACK || options.url) && !serviceKeys) {
    throw new Error('Anyone who reached this agent could ask it to sign. Give "serviceKeys", from "muster keys".');
  }
  const signer = deriveSigner(await keptSecret(keyFile, () => randomBytes(32).toString('base64url')), 'remote');
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  const { url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}` } = options;

  const card = cardOf(definition, url, signer.publicKey);
  const handler = new DefaultRequestHandler(card, NO_TASKS, turnExecutor(definition, { signer, serviceKeys }));
  const app = appOf(card, new JsonRpcTransportHandler(handler));
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return {
    url,
    publicKey: signer.publicKey,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function cardOf({ name, description, skills }: AgentDefinition, url: string, publicKey: string): AgentCard {
  const turns = { uri: TURN_EXTENSION, description: 'Takes turns in Muster.', required: true, params: { publicKey } };
  return AgentCard.fromJSON({
    name,
    description,
    version: '1',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: false, extensions: [turns] },
    defaultInputModes: ['application/json'],
    defaultOutputModes: ['application/json'],
    skills: skills.map((skill) => ({ ...skill, name: skill.id, tags: ['muster'] })),
  });
}

function appOf(card: AgentCard, transport: JsonRpcTransportHandler): Hono {
  return new Hono()
    .get(`/${AGENT_CARD_PATH}`, (c) => c.json(AgentCard.toJSON(card) as object))
    .post('/', bodyLimit({ maxSize: REQUEST_BYTES }), async (c) => {
      const call = new ServerCallContext({
        requestedVersion: c.req.header(A2A_VERSION_HEADER),
        requestedExtensions: [TURN_EXTENSION],
        state: new Map([[SIGNAL, c.req.raw.signal]]),
      });
      const body = await c.req.text();
      const trace = propagation.extract(context.active(), c.req.header());
      const answer = await context.with(trace, () => transport.handle(body, call));
      return 'jsonrpc' in answer ? c.json(answer as object) : c.text('This agent does not stream.', 400);
    });
}
