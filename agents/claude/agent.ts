import { LRUCache } from 'lru-cache';
import type { CallModel, CallOptions, ModelCall } from '../../models/call.ts';
import type { ModelMessage, ModelRequest } from '../../models/request.ts';
import { GEN_AI, MUSTER } from '../../otel/names.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Step } from '../../protocol/step.ts';
import type { AgentView } from '../../protocol/view.ts';
import { type Agent, type StepContext, TryAgain } from '../agent.ts';
import { answerJob, briefingJob, type TurnSoFar, toolCallsJob } from './jobs.ts';
import type { Prompts } from './prompts.ts';
import { cut, section } from './quote.ts';
import { answerFormatFor, TOOLS } from './schemas.ts';

/** An answer takes a few hundred. The rest is room to think. */
const MAX_OUTPUT_TOKENS = 8_192;
const PROBLEM_LENGTH = 600;
const OPENINGS_KEPT = 200;

export interface ClaudeSetup {
  callModel: CallModel;
  prompts: Prompts;
  /** For agents whose scenario names none. */
  model: string;
  voteModel: string;
}

/** One step's item in the transcript: what it added to the conversation, and how the turn then stood. */
interface TranscriptItem extends TurnSoFar {
  added: ModelMessage[];
  repaired: boolean;
}

/** An agent whose turns a Claude model takes. It knows no domain, and no other kind of agent ever answers for it. */
export function claudeAgent(setup: ClaudeSetup): Agent {
  // A briefing costs a search, which another attempt at the same step must not pay for again.
  const openings = new LRUCache<string, TranscriptItem>({ max: OPENINGS_KEPT });
  async function begin(view: AgentView, { useTools }: StepContext): Promise<TranscriptItem> {
    const key = hashOf(view);
    const known = openings.get(key);
    if (known) return structuredClone(known);
    const { content, plans, onlyVotes } = await useTools(briefingJob, setup.prompts.texts);
    const turn: TranscriptItem = {
      added: [{ role: 'user', content }],
      plans,
      submitted: [],
      onlyVotes,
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
      const request = requestFor(setup, context, earlier.length > 0 ? earlier : [turn], earlier.length + 1);
      const callModel = journal?.around(setup.callModel) ?? setup.callModel;
      const call = await callModel(request, optionsFor(setup, view, context));

      const opening = earlier.length > 0 ? [] : turn.added;
      const step = await follow(call, { ...turn, added: opening }, context, setup.prompts);
      const { input: inputTokens, output: outputTokens } = call.tokens;
      return { ...step, usage: { modelCalls: Number(call.sent), inputTokens, outputTokens } };
    },
  };
}

/** The tools and the system prompt never vary, so the turns of all agents share them in the cache. */
function requestFor(
  setup: ClaudeSetup,
  { domain, settings }: StepContext,
  turn: TranscriptItem[],
  step: number,
): ModelRequest {
  const onlyVotes = turn.some((progress) => progress.onlyVotes);
  return {
    model: onlyVotes ? (settings?.voteModel ?? setup.voteModel) : (settings?.model ?? setup.model),
    maxTokens: MAX_OUTPUT_TOKENS,
    tools: TOOLS,
    system: setup.prompts.fill('system', {}),
    messages: turn.flatMap(({ added }) => added),
    answer: answerFormatFor(domain, onlyVotes),
    // Writing to the cache costs extra, so the conversation goes there only once it has proved to be one.
    cached: step > 1,
    // The last steps are kept for an answer and its repair.
    noToolCalls: step >= LIMITS.stepsPerTurn - 1,
  };
}

function optionsFor({ prompts }: ClaudeSetup, view: AgentView, { signal, budget }: StepContext): CallOptions {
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
    onEnd: async ({ tokens }) => budget?.spend?.(tokens.input + tokens.output),
  };
}

/** Acts on a reply: runs its tools, sends its messages, or asks for its repair. */
async function follow(call: ModelCall, turn: TranscriptItem, context: StepContext, prompts: Prompts): Promise<Step> {
  const { useTools, signal, journal } = context;
  const { failure } = call;
  if (failure?.errorClass === 'aborted') signal.throwIfAborted();
  if (failure?.retryable) throw new TryAgain(failure.errorClass, failure.detail, failure.retryAfterMs);
  if (failure && failure.errorClass !== 'invalid-output') {
    return { outcome: 'failed', failure: { reason: failure.errorClass, detail: failure.detail, fatal: failure.fatal } };
  }

  // The API gives blank text blocks that it will not take back.
  const said = call.parts.filter((part) => part.type !== 'text' || part.text.trim() !== '');
  const goOn = (content: typeof said, answer: ModelMessage['content'], changes: Partial<TranscriptItem>): Step => {
    const reply = content.length > 0 ? [{ role: 'assistant', content }] : [];
    const added = [...turn.added, ...reply, { role: 'user', content: answer }];
    return { outcome: 'continue', transcript: [{ ...turn, ...changes, added }] };
  };
  const soFar = { plans: turn.plans, submitted: turn.submitted, onlyVotes: turn.onlyVotes };
  const uses = said.filter((part) => part.type === 'tool-call');
  if (!failure && uses.length > 0) {
    const { results, ...changes } = await useTools(toolCallsJob, { turn: soFar, uses });
    return goOn(said, results, changes);
  }

  const answer = failure
    ? { problems: [failure.detail], messages: [] }
    : await useTools(answerJob, { turn: soFar, text: call.text });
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
