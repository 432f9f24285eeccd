import { ApplicationFailure, Context } from '@temporalio/activity';
import { Toolbox } from '../agents/toolbox.ts';
import { jsonBytes } from '../protocol/canonical.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Situation } from '../protocol/record/situation.ts';
import type { StepFact } from '../protocol/reducers/turn.ts';
import { factOfStep, type Step } from '../protocol/step.ts';
import { viewFor } from '../protocol/view.ts';
import type { StepKey } from '../store/steps.ts';
import type { Dependencies } from './dependencies.ts';
import { simulate } from './simulator-failure.ts';

export interface StepRequest extends StepKey {
  /** The working time that the turn has left. */
  allowedMs: number;
  paceMs: number;
}

function failed(reason: string, detail: string): Step {
  return { outcome: 'failed', failure: { reason, detail } };
}

/** Takes one step of an agent's turn, unless an earlier attempt has finished it. */
export async function takeStep(dependencies: Dependencies, request: StepRequest): Promise<StepFact> {
  const { store } = dependencies;
  const earlier = await store.steps.finished(request);
  const done = earlier.find(({ step }) => step === request.step);
  if (done) return factOfStep(done.result, done.activeMs);
  if (request.step === 1 && request.paceMs > 0) await Context.current().sleep(request.paceMs);

  const situation = await simulate(store, request.incidentId, (latest) => latest);
  if (situation.head.openRound !== request.round || situation.talk.exchanges + 1 !== request.exchange) {
    return factOfStep(failed('abandoned', 'The exchange had ended before this step began.'), 0);
  }
  const transcript = earlier.flatMap(({ result }) => (result.outcome === 'continue' ? result.transcript : []));
  const startedAt = performance.now();
  const step = await askInTime(dependencies, situation, request, transcript).catch(async (error: unknown) => {
    throw await countFailure(dependencies, situation, request, error);
  });
  const stored = await store.steps.finish(request, withinLimits(step), performance.now() - startedAt);
  return factOfStep(stored.result, stored.activeMs);
}

/** The deadline runs only while this attempt does, so downtime never counts against a turn. */
async function askInTime(
  { store, agents }: Dependencies,
  situation: Situation,
  request: StepRequest,
  transcript: unknown[],
): Promise<Step> {
  const { domain, opening } = situation.setting;
  const kind = opening.agents.find(({ id }) => id === request.agent)?.kind ?? '';
  const agent = agents[kind];
  if (!agent) throw new Error(`This worker has no agents of the kind "${kind}".`);

  const { cancellationSignal, cancelled } = Context.current();
  const deadline = new AbortController();
  const view = viewFor(situation, request.agent);
  const tools = new Toolbox(domain, view, store.keys.agent(request.agent));
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, request.allowedMs, null);
  });
  try {
    const reply = agent.step(view, transcript, {
      tools,
      signal: AbortSignal.any([cancellationSignal, deadline.signal]),
    });
    const step = await Promise.race([reply, overdue, cancelled]);
    if (step) return step;
    deadline.abort();
    // An agent that ignores the abort may still answer. Nothing waits for it, and nothing is lost if it never does.
    reply
      .then((late) => (late.outcome === 'messages' ? store.steps.keepLate(request, late.messages) : null))
      .catch(() => {});
    return failed('timeout', `No reply came within ${request.allowedMs} ms.`);
  } finally {
    clearTimeout(timer);
  }
}

/** Gives the error to throw. Only an agent's own failures use up its attempts; a void or a shutdown does not. */
async function countFailure(
  { store }: Dependencies,
  situation: Situation,
  key: StepKey,
  error: unknown,
): Promise<unknown> {
  const { cancellationSignal, info } = Context.current();
  if (cancellationSignal.aborted) return cancellationSignal.reason;
  const message = (error instanceof Error ? error.message : String(error)).slice(0, LIMITS.reasonLength);
  const type = 'agent-error';
  const failures = await store.steps.failAttempt(key, info.attempt, type, message);
  return ApplicationFailure.create({
    type,
    message,
    nonRetryable: failures >= situation.setting.scenario.limits.stepAttempts,
  });
}

function withinLimits(step: Step): Step {
  const usage = step.usage && { usage: step.usage };
  if (jsonBytes(step) > LIMITS.stepBytes) {
    return { ...failed('oversized', `A reply may have ${LIMITS.stepBytes} bytes at most.`), ...usage };
  }
  if (step.outcome !== 'failed') return step;
  return { ...step, failure: { ...step.failure, detail: step.failure.detail.slice(0, LIMITS.reasonLength) } };
}
