import { AgentCard, type Message, SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, ServiceParameters, withA2AExtensions } from '@a2a-js/sdk/client';
import { A2A_ERROR_CODE, isJsonRpcError } from '@a2a-js/sdk/errors';
import { context, defaultTextMapSetter } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { canonical } from '../../protocol/canonical.ts';
import { describeIssues, type SignedMessage } from '../../protocol/message.ts';
import { isSignedBy, type Signer } from '../../protocol/signature.ts';
import { type Agent, TryAgain } from '../agent.ts';
import { BadAnswer, waryFetch } from './fetch.ts';
import { dataIn, messageWith, signRequest, TURN_EXTENSION, type TurnRequest, turnReplySchema } from './wire.ts';

interface RemoteDependencies {
  /** Where the agent of that name is now, unless it has been removed. */
  endpointOf(name: string): Promise<string | undefined>;
  service: Signer;
}

/** Hands each turn to another service, over A2A. Muster has no key for such an agent, and only passes on what it signed. */
export function remoteAgent({ endpointOf, service }: RemoteDependencies): Agent {
  return {
    async step(view, _transcript, { domain, signal, seat }) {
      const endpoint = seat?.remote && (await endpointOf(seat.remote));
      if (!endpoint) {
        const detail = `The remote agent "${seat?.remote}" is no longer registered.`;
        return { outcome: 'failed', failure: { reason: 'unregistered', detail } };
      }
      const request = signRequest({ view, domainVersion: domain.version, agentKey: seat.publicKey }, service);
      try {
        return { outcome: 'messages', messages: messagesIn(await send(endpoint, request, signal), request) };
      } catch (error) {
        if (error instanceof TryAgain || signal.aborted) throw error;
        if (isJsonRpcError(error) && error.envelopeCode === A2A_ERROR_CODE.INTERNAL_ERROR) {
          throw new TryAgain('agent-error', `The agent failed: ${error.message}`);
        }
        const reason = error instanceof BadAnswer ? error.errorClass : 'invalid-output';
        return { outcome: 'failed', failure: { reason, detail: (error as Error).message } };
      }
    },
  };
}

async function send(url: string, request: TurnRequest, signal: AbortSignal): Promise<Message | Task> {
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl: waryFetch(signal) })] });
  const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const client = await factory.createFromAgentCard(AgentCard.fromJSON({ supportedInterfaces }));
  const serviceParameters = ServiceParameters.create(withA2AExtensions(TURN_EXTENSION));
  // The trace context alone: baggage is no business of another service.
  new W3CTraceContextPropagator().inject(context.active(), serviceParameters, defaultTextMapSetter);
  const message = messageWith(request, 'ROLE_USER');
  return client.sendMessage({ ...SendMessageRequest.fromJSON({}), message }, { serviceParameters });
}

function messagesIn(answer: Message | Task, { view, agentKey }: TurnRequest): SignedMessage[] {
  const reply = turnReplySchema.safeParse('messageId' in answer ? dataIn(answer.parts) : resultOf(answer));
  if (!reply.success) throw new BadAnswer('invalid-output', `The answer is no turn: ${describeIssues(reply.error)}`);
  const { messages } = reply.data;
  const isOwn = ({ envelope, signature }: SignedMessage): boolean =>
    envelope.from === view.self.id && isSignedBy(agentKey, canonical(envelope), signature);
  if (messages.every(isOwn)) return messages;
  throw new BadAnswer('forged', 'A message is in another name, or not signed with the key pinned for this incident.');
}

function resultOf({ status, artifacts }: Task): unknown {
  if (status?.state === TaskState.TASK_STATE_COMPLETED) return dataIn(artifacts.flatMap(({ parts }) => parts));
  const words = status?.message?.parts.map(({ content }) => (content?.$case === 'text' ? content.value : '')).join(' ');
  if (status?.state === TaskState.TASK_STATE_FAILED) throw new TryAgain('agent-error', `The agent failed: ${words}`);
  throw new BadAnswer('refusal', `The agent did not take the turn: ${words ?? 'it gave no reason'}`);
}
