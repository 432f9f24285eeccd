import { ApplicationFailure, Context } from '@temporalio/activity';
import { TryAgain } from '../agents/agent.ts';
import { rulesAgent, takeRulesTurn } from '../agents/rules/agent.ts';
import { jsonBytes } from '../protocol/canonical.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Memory } from '../protocol/recall.ts';
import { OutOfStep } from '../protocol/record/append-errors.ts';
import type { Tip } from '../protocol/record/chain.ts';
import type { Setting } from '../protocol/record/situation.ts';
import type { StepFact } from '../protocol/reducers/turn.ts';
import { factOfStep, type Step } from '../protocol/step.ts';
import { viewJob } from '../simulator/tools.ts';
import { toolsInPool } from '../simulator/use-tools.ts';
import type { StepKey } from '../store/steps.ts';
import { AttemptJournal } from './attempt-journal.ts';
import { declineIfLocal, declineIfUnfit } from './decline.ts';
import type { Dependencies } from './dependencies.ts';
import { tipAtExchange } from './record-exchange.ts';
import { countFailure, isNotTheAgents, totalOf } from './step-failure.ts';
import { TurnClock } from './turn-clock.ts';

export interface StepRequest extends StepKey {
  epoch: string;
  /** No model call starts once the round's turns have used this many tokens. */
  roundTokens: number;
  /** The working time that the turn has left. */
  allowedMs: number;
  paceMs: number;
}

interface Attempt {
  request: StepRequest;
  at: Tip;
  setting: Setting;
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

  const at = await tipAtExchange(store, request);
  if (!at) return factOfStep(failed('abandoned', 'The exchange had ended before this step began.'), 0);
  if (earlier.length < request.step - 1) throw new OutOfStep('The store lacks the earlier steps of this turn.');
  await declineIfUnfit(dependencies, request.incidentId, at);
  // Any other agent may do more than compute, and so must not be cut short and asked again.
  if (dependencies.agents.rules !== rulesAgent) declineIfLocal();
  const setting = await dependencies.simulators.setting(request.incidentId, at);
  const transcript = earlier.flatMap(({ result }) => (result.outcome === 'continue' ? result.transcript : []));
  const { step, activeMs } = await attempt(dependencies, { request, at, setting, transcript });
  // Only a rule agent's step is local, and the write of its exchange takes it to the disk.
  const stored = await store.steps.finish(request, withinLimits(step), activeMs, Context.current().info.isLocal);
  return factOfStep(stored.result, stored.activeMs);
}

/** The time and the usage that it gives are those of all the attempts at this step. */
async function attempt(
  dependencies: Dependencies,
  given: Omit<Attempt, 'clock' | 'journal'>,
): Promise<{ step: Step; activeMs: number }> {
  const { request, setting } = given;
  const { attempts } = dependencies.store;
  const { cancellationSignal, info } = Context.current();
  const key = { ...request, attempt: info.attempt };
  const spentMs = info.attempt > 1 ? totalOf(await attempts.list(key)).activeMs : 0;
  const clock = new TurnClock(request.allowedMs - spentMs);
  const journal = new AttemptJournal(attempts, key, clock);
  const step = await askInTime(dependencies, { ...given, clock, journal })
    .finally(() => {
      clock.stop();
      return journal.settled();
    })
    .catch(async (error: unknown) => {
      // A void, a shutdown, an outage or a frozen worker uses up none of the agent's attempts.
      if (cancellationSignal.aborted) throw cancellationSignal.reason;
      if (isNotTheAgents(error)) throw error;
      if (clock.wasFrozen && error instanceof TryAgain && error.errorClass === 'connection') {
        throw ApplicationFailure.create({ type: 'worker-frozen', message: 'The worker was frozen during this step.' });
      }
      const allowed = setting.scenario.limits.stepAttempts;
      throw await countFailure(attempts, key, { error, activeMs: clock.activeMs, allowed });
    });
  const activeMs = spentMs + clock.activeMs;
  if (!journal.used) return { step, activeMs };
  const { activeMs: _counted, ...usage } = totalOf(await attempts.list(key));
  return { step: { ...step, usage }, activeMs };
}

async function askInTime(
  dependencies: Dependencies,
  { request, at, setting, transcript, clock, journal }: Attempt,
): Promise<Step> {
  const { store, simulators, agents } = dependencies;
  const { incidentId, round } = request;
  const { domain, opening, scenario } = setting;
  const seat = opening.agents.find(({ id }) => id === request.agent);
  const agent = seat && agents[seat.kind];
  if (!agent) throw new Error(`This worker has no agents of the kind "${seat?.kind}".`);

  const { cancellationSignal, cancelled } = Context.current();
  const recalled = agent.recalls ? await clock.pauseFor(recalledFor(dependencies, setting, request)) : [];
  const [speaker, options] = [
    { agent: request.agent, recalled },
    { at, signal: cancellationSignal },
  ];
  const { secret } = await clock.pauseFor(store.keyrings.of(opening));
  const useTools = toolsInPool(simulators, incidentId, { ...speaker, secret }, options);
  // Its whole turn runs in the simulator's thread, which has the view.
  if (agent === rulesAgent) return clock.pauseFor(takeRulesTurn(useTools));
  const view = await clock.pauseFor(simulators.run(viewJob, incidentId, speaker, options));
  const overdue = new Promise<null>((resolve) => clock.signal.addEventListener('abort', () => resolve(null)));
  const reply = agent.step(view, transcript, {
    domain,
    useTools: (job, input) => clock.pauseFor(useTools(job, input)),
    budget: {
      hasRoom: async () =>
        (await clock.pauseFor(store.attempts.tokensOfTurns(incidentId, round))) < request.roundTokens,
    },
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

async function recalledFor({ store, recall }: Dependencies, setting: Setting, turn: StepKey): Promise<Memory[]> {
  return (await store.recalls.find(turn)) ?? store.recalls.keep(turn, await recall(setting, turn));
}

function withinLimits(step: Step): Step {
  const usage = step.usage && { usage: step.usage };
  if (jsonBytes(step) > LIMITS.stepBytes) {
    return { ...failed('oversized', `A reply may have ${LIMITS.stepBytes} bytes at most.`), ...usage };
  }
  if (step.outcome !== 'failed') return step;
  return { ...step, failure: { ...step.failure, detail: step.failure.detail.slice(0, LIMITS.reasonLength) } };
}
