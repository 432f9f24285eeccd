import { Task } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor } from '@a2a-js/sdk/server';
import { LRUCache } from 'lru-cache';
import { dataIn, isAuthentic, messageWith, turnRequestSchema } from '../agents/remote/wire.ts';
import { Toolbox } from '../agents/toolbox.ts';
import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import type { Signer } from '../protocol/signature.ts';
import { proposedPlan } from '../protocol/view.ts';
import type { AgentDefinition, Turn } from './agent-definition.ts';
import { AskingTools } from './asking-tools.ts';

/** Under this name, a call's state holds the signal of its HTTP request. */
export const SIGNAL = 'signal';

const RESULTS_KEPT = 10_000;

type Tools = Toolbox | AskingTools;

interface Identity {
  signer: Signer;
  serviceKeys: readonly string[] | undefined;
}

/** Answers a turn with one message. A turn that it will not take is a rejected task, and one that throws a failed task. */
export function turnExecutor(definition: AgentDefinition, identity: Identity): AgentExecutor {
  const kept = new LRUCache<string, Promise<unknown>>({ max: RESULTS_KEPT });
  return {
    async execute({ userMessage, taskId: id, contextId, context }, bus) {
      const endTask = (state: string, text: string): void => {
        const message = { messageId: id, role: 'ROLE_AGENT', parts: [{ text }] };
        bus.publish(AgentEvent.task(Task.fromJSON({ id, contextId, status: { state, message } })));
      };
      const signal = context.state.get(SIGNAL) as AbortSignal;
      try {
        const tools = toolsFor(dataIn(userMessage.parts), definition, identity);
        if (typeof tools === 'string') return endTask('TASK_STATE_REJECTED', tools);
        const once = <Result>(name: string, work: () => Promise<Result>): Promise<Result> => {
          // Muster goes on in the same context for as long as one attempt at a turn lasts.
          const key = `${contextId}/${name}`;
          if (!kept.has(key)) kept.set(key, work());
          return kept.get(key) as Promise<Result>;
        };
        const reply = await replyOf(definition, tools, turnWith(tools, { signal, once }));
        bus.publish(AgentEvent.message({ ...messageWith(reply, 'ROLE_AGENT'), contextId }));
      } catch (error) {
        if (!signal.aborted) console.error(error);
        // The error may hold the agent's own secrets, and the record would keep them for good.
        endTask('TASK_STATE_FAILED', 'its own log has the error');
      } finally {
        bus.finished();
      }
    },
    // No task outlives its request, so closing the connection is the way to cancel.
    cancelTask: async (_id, bus) => bus.finished(),
  };
}

async function replyOf(definition: AgentDefinition, tools: Tools, turn: Turn): Promise<object> {
  // The agent's own code may catch the error by which a tool ends its run, so that error is not relied on.
  const calls = tools instanceof AskingTools ? tools.unanswered : [];
  try {
    await definition.takeTurn(turn);
  } catch (error) {
    if (calls.length === 0) throw error;
  }
  return calls.length > 0 ? { calls } : { messages: tools.submitted };
}

function toolsFor(data: unknown, { domains = [] }: AgentDefinition, identity: Identity): Tools | string {
  const { signer, serviceKeys } = identity;
  const { data: request } = turnRequestSchema.safeParse(data);
  if (!request) return 'the message holds no turn of Muster';
  const { view, domainVersion, agentKey, serviceKey } = request;
  if (!isAuthentic(request)) return 'the request is not signed with its service key';
  if (serviceKeys && !serviceKeys.includes(serviceKey)) return `it does not serve the service key ${serviceKey}`;
  if (agentKey !== signer.publicKey) return 'the incident has pinned another key than the one it holds';
  const known = [...domains, ...BUILT_IN_DOMAINS].filter(({ id }) => id === view.domain);
  if (known.length === 0) return new AskingTools(request, signer);
  const domain = known.find(({ version }) => version === domainVersion);
  return domain ? new Toolbox(domain, view, signer) : `it has no version ${domainVersion} of "${view.domain}"`;
}

function turnWith(tools: Tools, more: Pick<Turn, 'signal' | 'once'>): Turn {
  const { tally, messages } = tools.view;
  return {
    get view() {
      return tools.view;
    },
    ...more,
    plans: tally.map(({ planHash }) => ({ planHash, plan: proposedPlan(messages, planHash) })),
    getLocalObservations: () => tools.getLocalObservations(),
    findRoutes: (from, to) => tools.findRoutes(from, to),
    validatePlan: (plan) => tools.validatePlan(plan),
    evaluatePlan: (plan, citing) => tools.evaluatePlan(plan, citing),
    submitMessage: (speech) => tools.submitMessage(speech),
    search: () => tools.shortlist(1),
  };
}
