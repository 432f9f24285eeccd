import { Context } from '@temporalio/activity';
import { Toolbox } from '../agents/toolbox.ts';
import { traceTools } from '../otel/tool-span.ts';
import { jsonBytes } from '../protocol/canonical.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Situation } from '../protocol/record/situation.ts';
import type { StepFact } from '../protocol/reducers/turn.ts';
import { factOfStep, type Step } from '../protocol/step.ts';
import { viewFor } from '../protocol/view.ts';
import type { StepKey } from '../store/steps.ts';
import { AttemptJournal } from './attempt-journal.ts';
import type { Dependencies } from './dependencies.ts';
import { awaitLoopShare } from './loop-share.ts';
import { recall } from './recall.ts';
import { simulate } from './simulator-failure.ts';
import { countFailure, totalOf } from './step-failure.ts';
import { TurnClock } from './turn-clock.ts';

export interface StepRequest extends StepKey {
  /** The working time that the turn has left. */
  allowedMs: number;
  paceMs: number;
}

interface Attempt {
  request: StepRequest;
  situation: Situation;
  transcript: unknown[];
  clock: TurnClock;
  journal: AttemptJournal;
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
  const { step, activeMs } = await attempt(dependencies, request, situation, transcript);
  const stored = await store.steps.finish(request, withinLimits(step), activeMs);
  return factOfStep(stored.result, stored.activeMs);
}

/** The time and the usage that it gives are those of all the attempts at this step. */
async function attempt(
  dependencies: Dependencies,
  request: StepRequest,
  situation: Situation,
  transcript: unknown[],
): Promise<{ step: Step; activeMs: number }> {
  const { attempts } = dependencies.store;
  const { cancellationSignal, info } = Context.current();
  const key = { ...request, attempt: info.attempt };
  const spentMs = info.attempt > 1 ? totalOf(await attempts.list(key)).activeMs : 0;
  const clock = new TurnClock(request.allowedMs - spentMs);
  const journal = new AttemptJournal(attempts, key, clock);
  const step = await askInTime(dependencies, { request, situation, transcript, clock, journal })
    .finally(() => {
      clock.stop();
      return journal.settled();
    })
    .catch(async (error: unknown) => {
      // A void or a shutdown uses up none of the agent's attempts.
      if (cancellationSignal.aborted) throw cancellationSignal.reason;
      const allowed = situation.setting.scenario.limits.stepAttempts;
      throw await countFailure(attempts, key, { error, activeMs: clock.activeMs, allowed });
    });
  const activeMs = spentMs + clock.activeMs;
  if (!journal.used) return { step, activeMs };
  const { activeMs: _counted, ...usage } = totalOf(await attempts.list(key));
  return { step: { ...step, usage }, activeMs };
}

async function askInTime(
  { store, agents }: Dependencies,
  { request, situation, transcript, clock, journal }: Attempt,
): Promise<Step> {
  const { domain, opening, scenario } = situation.setting;
  const seat = opening.agents.find(({ id }) => id === request.agent);
  const agent = seat && agents[seat.kind];
  if (!agent) throw new Error(`This worker has no agents of the kind "${seat?.kind}".`);

  const { cancellationSignal, cancelled } = Context.current();
  const ready = Promise.all([agent.recalls ? recall(store, situation.setting, request) : [], awaitLoopShare()]);
  clock.pauseFor(ready);
  const [recalled] = await ready;
  cancellationSignal.throwIfAborted();
  const view = viewFor(situation, request.agent, recalled);
  const overdue = new Promise<null>((resolve) => clock.signal.addEventListener('abort', () => resolve(null)));
  const reply = agent.step(view, transcript, {
    tools: new Toolbox(domain, view, store.keys.agent(request.agent), traceTools()),
    signal: AbortSignal.any([cancellationSignal, clock.signal]),
    settings: scenario.agents[request.agent],
    seat,
    journal,
  });
  const step = await Promise.race([reply, overdue, cancelled]);
  if (step) return step;
  // An agent that ignores the abort may still answer. Nothing waits for it, and nothing is lost if it never does.
  reply
    .then((late) => (late.outcome === 'messages' ? store.steps.keepLate(request, late.messages) : null))
    .catch(() => {});
  return failed('timeout', `No reply came within ${request.allowedMs} ms.`);
}

function withinLimits(step: Step): Step {
  const usage = step.usage && { usage: step.usage };
  if (jsonBytes(step) > LIMITS.stepBytes) {
    return { ...failed('oversized', `A reply may have ${LIMITS.stepBytes} bytes at most.`), ...usage };
  }
  if (step.outcome !== 'failed') return step;
  return { ...step, failure: { ...step.failure, detail: step.failure.detail.slice(0, LIMITS.reasonLength) } };
}
