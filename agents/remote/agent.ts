import { AgentCard, type Message, SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, ServiceParameters, withA2AExtensions } from '@a2a-js/sdk/client';
import { A2A_ERROR_CODE, isJsonRpcError } from '@a2a-js/sdk/errors';
import { context, defaultTextMapSetter } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { canonical, jsonBytes } from '../../protocol/canonical.ts';
import { describeIssues, type SignedMessage } from '../../protocol/message.ts';
import { isSignedBy, type Signer } from '../../protocol/signature.ts';
import type { Step } from '../../protocol/step.ts';
import type { Card } from '../../store/remote-agents.ts';
import { type Agent, TryAgain } from '../agent.ts';
import { CALLS_PER_TURN, type Call, callJob } from './calls.ts';
import { BadAnswer, waryFetch } from './fetch.ts';
import {
  callsReplySchema,
  dataIn,
  messageWith,
  signRequest,
  TURN_EXTENSION,
  type TurnRequest,
  turnReplySchema,
} from './wire.ts';

/** The results that one request may carry. */
const RESULTS_BYTES = 8 * 1024 * 1024;

interface RemoteDependencies {
  /** Where the agent of that name is now, unless it has been removed. */
  cardOf(name: string): Promise<Pick<Card, 'endpoint' | 'tenant'> | undefined>;
  service: Signer;
}

type Reply = { messages: SignedMessage[] } | { calls: Call[] };

/** Hands each turn to another service, over A2A. Muster has no key for such an agent, and only passes on what it signed. */
export function remoteAgent({ cardOf, service }: RemoteDependencies): Agent {
  return {
    async step(view, _transcript, { domain, signal, seat, useTools }) {
      const card = seat?.remote && (await cardOf(seat.remote));
      if (!card) return failed('unregistered', `The remote agent "${seat?.remote}" is no longer registered.`);
      const ask = await conversationWith(card, signal);
      const terms = { view, domainVersion: domain.version, agentKey: seat.publicKey };
      const results: NonNullable<TurnRequest['results']> = [];
      for (let bytes = 0; bytes <= RESULTS_BYTES; ) {
        const request = signRequest(results.length > 0 ? { ...terms, results } : terms, service);
        const reply = await ask(request).catch((error: unknown) => stepAfter(error, signal));
        if ('outcome' in reply) return reply;
        if ('messages' in reply) return { outcome: 'messages', messages: reply.messages };
        if (results.length + reply.calls.length > CALLS_PER_TURN) break;
        for (const call of reply.calls) {
          results.push({ call, result: await useTools(callJob, call) });
          bytes += jsonBytes(results.at(-1));
        }
      }
      return failed('oversized', `A turn may make ${CALLS_PER_TURN} calls, with ${RESULTS_BYTES} bytes of results.`);
    },
  };
}

function failed(reason: string, detail: string): Step {
  return { outcome: 'failed', failure: { reason, detail } };
}

/** Throws if another attempt may go better. */
function stepAfter(error: unknown, signal: AbortSignal): Step {
  if (error instanceof TryAgain || signal.aborted) throw error;
  // An agent that was started again in mid-turn has forgotten its task.
  const passing: number[] = [A2A_ERROR_CODE.INTERNAL_ERROR, A2A_ERROR_CODE.TASK_NOT_FOUND];
  if (isJsonRpcError(error) && passing.includes(error.envelopeCode)) {
    throw new TryAgain('agent-error', `The agent failed: ${error.message}`);
  }
  return failed(error instanceof BadAnswer ? error.errorClass : 'invalid-output', (error as Error).message);
}

/** Each request after the first goes on in the context of the last answer, and in its task if that waits for input. */
async function conversationWith(
  { endpoint: url, tenant }: Pick<Card, 'endpoint' | 'tenant'>,
  signal: AbortSignal,
): Promise<(request: TurnRequest) => Promise<Reply>> {
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl: waryFetch(signal) })] });
  const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const client = await factory.createFromAgentCard(AgentCard.fromJSON({ supportedInterfaces }));
  const serviceParameters = ServiceParameters.create(withA2AExtensions(TURN_EXTENSION));
  // The trace context alone: baggage is no business of another service.
  new W3CTraceContextPropagator().inject(context.active(), serviceParameters, defaultTextMapSetter);
  let place = {};
  return async (request) => {
    const message = { ...messageWith(request, 'ROLE_USER'), ...place };
    const answer = await client.sendMessage(
      { ...SendMessageRequest.fromJSON({ tenant }), message },
      { serviceParameters },
    );
    place = { contextId: answer.contextId, ...(needsInput(answer) && { taskId: answer.id }) };
    return replyIn('messageId' in answer ? dataIn(answer.parts) : resultOf(answer), request);
  };
}

function needsInput(answer: Message | Task): answer is Task {
  return !('messageId' in answer) && answer.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED;
}

function replyIn(data: unknown, { view, agentKey }: TurnRequest): Reply {
  const reply = (Object.hasOwn(Object(data), 'calls') ? callsReplySchema : turnReplySchema).safeParse(data);
  if (!reply.success) throw new BadAnswer('invalid-output', `The answer is no turn: ${describeIssues(reply.error)}`);
  const isOwn = ({ envelope, signature }: SignedMessage): boolean =>
    envelope.from === view.self.id && isSignedBy(agentKey, canonical(envelope), signature);
  if ('calls' in reply.data || reply.data.messages.every(isOwn)) return reply.data;
  throw new BadAnswer('forged', 'A message is in another name, or not signed with the key pinned for this incident.');
}

function resultOf({ status, artifacts }: Task): unknown {
  if (status?.state === TaskState.TASK_STATE_COMPLETED) return dataIn(artifacts.flatMap(({ parts }) => parts));
  const parts = status?.message?.parts;
  const asked = status?.state === TaskState.TASK_STATE_INPUT_REQUIRED && dataIn(parts ?? []);
  if (asked) return asked;
  const words = parts?.map(({ content }) => (content?.$case === 'text' ? content.value : '')).join(' ');
  if (status?.state === TaskState.TASK_STATE_FAILED) throw new TryAgain('agent-error', `The agent failed: ${words}`);
  throw new BadAnswer('refusal', `The agent did not take the turn: ${words ?? 'it gave no reason'}`);
}
