import { LRUCache } from 'lru-cache';
import type { CallModel, CallOptions, ModelCall } from '../../models/call.ts';
import type { ModelMessage, ModelRequest } from '../../models/request.ts';
import type { ModelSettings } from '../../models/settings.ts';
import { usageOf } from '../../models/usage.ts';
import { GEN_AI, MUSTER } from '../../otel/names.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { AgentSettings } from '../../protocol/scenario.ts';
import { budgetedTokens, type Step } from '../../protocol/step.ts';
import type { AgentView } from '../../protocol/view.ts';
import { type Agent, type StepContext, TryAgain } from '../agent.ts';
import { answerJob, briefingJob, type TurnSoFar, toolCallsJob } from './jobs.ts';
import type { Prompts } from './prompts.ts';
import { cut, section } from './quote.ts';
import { messagesFormat, movesFormat, TOOLS } from './schemas.ts';

const PROBLEM_LENGTH = 600;
const OPENINGS_KEPT = 200;

export interface ModelSetup {
  settings: ModelSettings;
  callModel: CallModel;
  prompts: Prompts;
}

/** One step's item in the transcript: what it added to the conversation, and how the turn then stood. */
interface TranscriptItem extends TurnSoFar {
  added: ModelMessage[];
  repaired: boolean;
}

/** An agent whose turns a language model takes. It knows no domain, and no other kind of agent ever answers for it. */
export function modelAgent(setup: ModelSetup): Agent {
  // A briefing costs a search, which another attempt at the same step must not pay for again.
  const openings = new LRUCache<string, TranscriptItem>({ max: OPENINGS_KEPT });
  async function begin(view: AgentView, { useTools }: StepContext): Promise<TranscriptItem> {
    const key = hashOf(view);
    const known = openings.get(key);
    if (known) return structuredClone(known);
    const asked = { texts: setup.prompts.texts, withTools: setup.settings.tools };
    const { content, ...opening } = await useTools(briefingJob, asked);
    const turn: TranscriptItem = {
      added: [{ role: 'user', content }],
      ...opening,
      submitted: [],
      repaired: false,
    };
    openings.set(key, structuredClone(turn));
    return turn;
  }
  return {
    recalls: true,
    async step(view, transcript, context) {
      const { journal } = context;
      const earlier = transcript as TranscriptItem[];
      const turn = earlier.at(-1) ?? (await begin(view, context));
      const request = requestFor(setup, context.settings, earlier.length > 0 ? earlier : [turn], earlier.length + 1);
      const callModel = journal?.around(setup.callModel) ?? setup.callModel;
      const call = await callModel(request, optionsFor(setup, view, context));

      const opening = earlier.length > 0 ? [] : turn.added;
      const step = await follow(call, { ...turn, added: opening }, context, setup.prompts);
      return { ...step, usage: usageOf(call) };
    },
  };
}

/** The tools and the system prompt never vary, so the full turns of all agents share them in the cache. */
function requestFor(
  { settings, prompts }: ModelSetup,
  seat: AgentSettings | undefined,
  turn: TranscriptItem[],
  step: number,
): ModelRequest {
  const { onlyVotes = false, moves = [] } = turn[0] ?? {};
  const withTools = settings.tools && !onlyVotes;
  // An endpoint may serve one model only, so there a seat that names a model votes with it too.
  const voteModel = seat?.voteModel ?? (settings.kind === 'openai' ? seat?.model : undefined) ?? settings.voteModel;
  return {
    model: onlyVotes ? voteModel : (seat?.model ?? settings.model),
    system: prompts.fill('system', {}),
    messages: turn.flatMap(({ added }) => added),
    answer: settings.tools ? messagesFormat(onlyVotes) : movesFormat(moves),
    // Writing to the cache costs extra, so the conversation goes there only once it has proved to be one.
    cached: step > 1,
    // The last steps are kept for an answer and its repair.
    ...(withTools && { tools: TOOLS, noToolCalls: step >= LIMITS.stepsPerTurn - 1 }),
  };
}

function optionsFor({ prompts }: ModelSetup, view: AgentView, { signal, budget }: StepContext): CallOptions {
  const attributes = {
    [GEN_AI.conversationId]: view.incidentId,
    [GEN_AI.agentId]: view.self.id,
    [MUSTER.round]: view.round,
    [MUSTER.exchange]: view.exchange,
    [MUSTER.stateVersion]: view.stateVersion,
  };
  return {
    signal,
    promptHash: prompts.hash,
    attributes,
    mayStart: budget?.hasRoom,
    onEnd: async (call) => budget?.spend?.(budgetedTokens(usageOf(call))),
  };
}

/** Acts on a reply: runs its tools, sends its messages, or asks for its repair. */
async function follow(call: ModelCall, turn: TranscriptItem, context: StepContext, prompts: Prompts): Promise<Step> {
  const { useTools, signal, journal } = context;
  const { failure } = call;
  if (failure?.errorClass === 'aborted') signal.throwIfAborted();
  if (failure?.retryable) throw new TryAgain(failure.errorClass, failure.detail, failure.retryAfterMs);
  if (failure) {
    return { outcome: 'failed', failure: { reason: failure.errorClass, detail: failure.detail, fatal: failure.fatal } };
  }

  // The API gives blank text blocks that it will not take back.
  const said = call.parts.filter((part) => part.type !== 'text' || part.text.trim() !== '');
  const goOn = (content: typeof said, answer: ModelMessage['content'], changes: Partial<TranscriptItem>): Step => {
    const reply = content.length > 0 ? [{ role: 'assistant', content }] : [];
    const added = [...turn.added, ...reply, { role: 'user', content: answer }];
    return { outcome: 'continue', transcript: [{ ...turn, ...changes, added }] };
  };
  const soFar = { plans: turn.plans, moves: turn.moves, submitted: turn.submitted, onlyVotes: turn.onlyVotes };
  const uses = said.filter((part) => part.type === 'tool-call');
  if (uses.length > 0) {
    const { results, ...changes } = await useTools(toolCallsJob, { turn: soFar, uses });
    return goOn(said, results, changes);
  }

  const answer = await useTools(answerJob, { turn: soFar, text: call.text });
  const problems = answer.problems.map((words) => cut(words, PROBLEM_LENGTH));
  if (problems.length === 0) return { outcome: 'messages', messages: answer.messages };
  await journal?.reject(problems.join('; '));
  if (turn.repaired) {
    // The validator's words can rest on this agent's secrets, and a failure's travel on to Temporal and to spans.
    const detail = 'The answer was invalid, and so was its repair. The stored attempts say why.';
    return { outcome: 'failed', failure: { reason: 'invalid-output', detail } };
  }
  const prose = said.filter((part) => part.type !== 'tool-call');
  return goOn(prose, prompts.fill('repair', { problems: section('problems', problems) }), { repaired: true });
}
