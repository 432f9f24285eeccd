import pLimit from 'p-limit';
import { type Agent, type Journal, TryAgain } from '../../agents/agent.ts';
import type { ModelCall, StoredAnswer } from '../../models/call.ts';
import { isModelKind, type ModelKind } from '../../models/settings.ts';
import { addUsage, usageOf } from '../../models/usage.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Envelope } from '../../protocol/message.ts';
import type { Usage } from '../../protocol/step.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import type { Archive } from '../../service/process/archive.ts';
import { viewJob } from '../../simulator/tools.ts';
import { toolsInPool } from '../../simulator/use-tools.ts';
import type { Store } from '../../store/store.ts';
import { saidIn } from './judge/turns.ts';
import { type Pass, withRetries } from './score-all.ts';
import type { Selection } from './selection.ts';
import { evaluationSettings } from './settings.ts';
import { evaluationOf } from './store/index.ts';
import { type Output, outputId, type TurnPlace } from './store/outputs.ts';
import type { PaidCalls } from './store/paid-calls.ts';

/** What a rerun signs must never pass for an agent's own word. */
const THROWAWAY_SECRET = 'rerun';

interface Rerun {
  selection: Selection;
  /** Why a turn has nothing to judge, by output id. */
  silent: Map<string, string>;
  usage: Usage;
}

interface Taken {
  kind: ModelKind;
  messages: Envelope[];
  problem: string | null;
  model: string;
  prompt: string;
}

/** Has a model take the selected turns again, each on its original view. No record is touched. */
export async function retakeTurns(archive: Archive, original: Selection, pass: Pass): Promise<Rerun> {
  const { settings } = archive;
  const agents = await modelAgentsFor(settings);
  const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  const turns = original.outputs.flatMap(({ turn, ...output }) => (turn ? [{ output, turn }] : []));
  let done = 0;
  const retaken = await pLimit(evaluationSettings(settings).concurrency).map(turns, async ({ output, turn }) => {
    const taken = await retake(archive, agents, turn, usage);
    done += 1;
    pass.onProgress('Retaken', done, turns.length);
    return { output, turn, taken };
  });

  const edition = hashOf(retaken.map(({ taken }) => taken)).slice(0, 8);
  const models = [...new Set(retaken.map(({ taken }) => settings.models[taken.kind].model))].join(' and ');
  const source = `rerun:${original.scope.incidentId ?? 'all'} with ${models}@${edition}`;
  const silent = new Map<string, string>();
  const outputs = retaken.map(({ output, turn, taken: { kind, messages, problem, model, prompt } }): Output => {
    const id = outputId(source, output.name);
    if (messages.length === 0) silent.set(id, problem ?? 'The agent said nothing this time.');
    const subject = saidIn({ messages: messages.map((envelope) => ({ envelope })) }, kind);
    return { ...output, id, source, subject, turn: { ...turn, model, prompt, spanId: null, traceId: null } };
  });
  return { selection: { scope: { source }, outputs, labels: [], ignored: [] }, silent, usage };
}

/** The seat's own kind if this process can call it, and otherwise one that it can. */
function kindFor(seated: string | undefined, { models }: Archive['settings']): ModelKind {
  if (isModelKind(seated) && !models[seated].missing) return seated;
  return models.claude.missing ? 'openai' : 'claude';
}

async function retake(
  { store, simulators, settings }: Archive,
  agents: Record<ModelKind, Agent>,
  turn: TurnPlace,
  usage: Usage,
): Promise<Taken> {
  const at = { seq: turn.viewSeq };
  const seat = { agent: turn.agent, recalled: (await store.recalls.find(turn)) ?? [] };
  const { domain, opening } = await simulators.setting(turn.incidentId, at);
  const kind = kindFor(opening.agents.find(({ id }) => id === turn.agent)?.kind, settings);
  const { timeoutMs } = settings.models[kind];
  const view = await simulators.run(viewJob, turn.incidentId, seat, { at });
  const useTools = toolsInPool(simulators, turn.incidentId, { ...seat, secret: THROWAWAY_SECRET }, { at });
  const taken: Taken = { kind, messages: [], problem: null, model: '', prompt: '' };
  const journal = payingOnce(store, usage, ({ request, promptHash }) => {
    Object.assign(taken, { model: request.model, prompt: promptHash.slice(0, 8) });
  });
  const transcript: unknown[] = [];
  for (let steps = 0; steps < LIMITS.stepsPerTurn; steps += 1) {
    const step = await withRetries(
      () => agents[kind].step(view, transcript, { domain, useTools, journal, signal: AbortSignal.timeout(timeoutMs) }),
      (error) => (error instanceof TryAgain ? error.retryAfterMs : null),
    );
    if (step.outcome === 'messages') return { ...taken, messages: step.messages.map(({ envelope }) => envelope) };
    if (step.outcome === 'failed' && step.failure.fatal) throw new Error(step.failure.detail);
    if (step.outcome === 'failed') return { ...taken, problem: `The turn failed: ${step.failure.detail}` };
    transcript.push(...step.transcript);
  }
  return { ...taken, problem: `The turn did not end within ${LIMITS.stepsPerTurn} steps.` };
}

/** A request that was answered before gets the same reply, which is how a rerun resumes. */
function payingOnce(store: Store, usage: Usage, onCall: (call: ModelCall) => void): Journal {
  const { paidCalls } = evaluationOf(store);
  return {
    around: (callModel) => async (request, options) => {
      const counted = store.modelCalls.counting('rerun', callModel);
      const call = await counted(request, { ...options, findAnswer: (prompt) => paidAnswer(paidCalls, prompt) });
      if (call.sent && call.reply) {
        if (!call.failure?.retryable) await paidCalls.keep(hashOf(call.prompt), storedPart(call));
        addUsage(usage, usageOf(call));
      }
      onCall(call);
      return call;
    },
    reject: async () => {},
  };
}

async function paidAnswer(paidCalls: PaidCalls, prompt: object): Promise<StoredAnswer | undefined> {
  const paid = await paidCalls.find<StoredAnswer>(hashOf(prompt));
  return paid ? storedPart(paid) : undefined;
}

function storedPart({ reply, failure, promptHash, traceId, spanId }: StoredAnswer): StoredAnswer {
  return { reply, failure, promptHash, traceId, spanId };
}
