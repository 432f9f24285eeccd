import { ApplicationFailure, Context } from '@temporalio/activity';
import { AttemptJournal } from '../../activities/attempt-journal.ts';
import { AgentGaveUp, countFault, faultsSoFar } from '../../activities/failures.ts';
import { countFailure, isNotTheAgents, totalOf } from '../../activities/step-failure.ts';
import { TurnClock } from '../../activities/turn-clock.ts';
import type { Notice } from '../../domains/kit/notice.ts';
import { GEN_AI, MUSTER } from '../../otel/names.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import { budgetedTokens } from '../../protocol/step.ts';
import type { Archive } from '../../service/process/archive.ts';
import { type AttemptKey, FEATURE_EXCHANGE } from '../../store/attempts.ts';
import { JudgeUnavailable } from '../evaluation/judge/judge.ts';
import type { Scorer } from '../evaluation/scorer.ts';
import { type Advisory, criteriaWith, objectionTo } from './advisory.ts';
import { advisoryIdOf, wordingOf } from './entries.ts';
import { judgeAdvisory } from './judge-text.ts';
import { ADVISORY_LIMITS } from './limits.ts';
import type { Drafted, Drafter } from './model-drafter.ts';
import { failedWith } from './model-drafter.ts';
import { noticeJob } from './notice.ts';
import type { AdvisoryWrite } from './store.ts';
import { advisoriesOf } from './store.ts';

interface DraftRequest {
  incidentId: string;
  stateVersion: number;
  audience: string;
  /** 1 for the first draft, and 2 for the redraft. */
  step: number;
}

interface DraftFact {
  /** It failed the policy, and its author gets one more try. */
  again: boolean;
  tokens: number;
}

interface Dependencies extends Pick<Archive, 'store' | 'simulators'> {
  scorer: Scorer;
  /** By kind of agent. */
  drafters: Record<string, Drafter>;
}

export interface AdvisoryActivities {
  draftAdvisory(request: DraftRequest): Promise<DraftFact>;
}

interface Job extends DraftRequest {
  setting: Setting;
  notice: Notice;
  before: Advisory | undefined;
  key: AttemptKey;
}

/** Drafts, judges and records one text, unless an earlier attempt has, or the world has moved on. */
export async function draftAdvisory(dependencies: Dependencies, request: DraftRequest): Promise<DraftFact> {
  const { store, simulators } = dependencies;
  const { incidentId, stateVersion, audience, step } = request;
  const advisoryId = advisoryIdOf(stateVersion, audience);
  const at = await store.records.requireTip(incidentId);
  const { head, seq: viewSeq } = at;
  const notice =
    head.stateVersion === stateVersion &&
    !head.closed &&
    (await simulators.run(noticeJob, incidentId, audience, { at }));
  if (!notice) return { again: false, tokens: 0 };
  const setting = await simulators.setting(incidentId, at);

  const place = { incidentId, round: head.lastRound, exchange: FEATURE_EXCHANGE, agent: advisoryId, step };
  const before = await advisoriesOf(store).find(incidentId, advisoryId);
  if (step === 1 ? !before : before?.stage === 'redrafting') {
    const key = { ...place, attempt: Context.current().info.attempt };
    const says = await draftAndJudge(dependencies, { ...request, setting, notice, before, key });
    await advisoriesOf(store).write(incidentId, {
      id: `advisory:${advisoryId}:${step}`,
      advisoryId,
      stateVersion,
      says,
      viewSeq,
    });
  }
  const tokens = budgetedTokens(totalOf(await store.attempts.list(place)));
  const after = await advisoriesOf(store).find(incidentId, advisoryId);
  return { again: after?.status === 'redrafting', tokens };
}

async function draftAndJudge(dependencies: Dependencies, job: Job): Promise<AdvisoryWrite['says']> {
  const { notice, key, setting, audience, step } = job;
  const about = { advisoryId: key.agent, audience, topic: notice.topic };
  const held = (reason: string) => ({ type: 'advisory.held', data: { ...about, reason } }) as const;
  const { agent, kind, drafted } = await draft(dependencies, job);
  if ('problem' in drafted) return [held(`${agent} gave no ${step > 1 ? 'second ' : ''}draft. ${drafted.problem}`)];

  const { cancellationSignal: signal } = Context.current();
  const canRetry = faultsSoFar() + 1 < setting.scenario.limits.stepAttempts;
  const judged = await judgeAdvisory(dependencies.scorer, notice, drafted.text, { signal, canRetry }).catch(
    (error: unknown) => {
      if (!(error instanceof JudgeUnavailable)) throw error;
      countFault();
      const detail = { type: 'judge-unavailable', message: error.message.slice(0, LIMITS.reasonLength) };
      throw ApplicationFailure.create({ ...detail, nextRetryDelay: error.retryAfterMs });
    },
  );
  const written = { type: 'advisory.drafted', data: { ...about, agent, kind, ...judged } } as const;
  const objection = objectionTo(judged);
  // Rules would write the same again, and no new wording mends a judge that is down.
  const mayRedraft =
    kind !== 'rules' && step < ADVISORY_LIMITS.drafts && criteriaWith('fail', judged.scores).length > 0;
  return objection === null || mayRedraft ? [written] : [written, held(objection)];
}

/** A kind of agent that cannot draft leaves it to the rules, and the record says so. */
async function draft(
  { store, drafters }: Dependencies,
  { setting, notice, before, key, audience, stateVersion }: Job,
): Promise<{ agent: string; kind: string; drafted: Drafted }> {
  const { domain, opening, scenario } = setting;
  const agent = domain.advisories?.author ?? '';
  const kind = opening.agents.find(({ id }) => id === agent)?.kind ?? '';
  const write = drafters[kind];
  if (!write) return { agent, kind: 'rules', drafted: { text: wordingOf(notice) } };

  const { cancellationSignal } = Context.current();
  const { turnTimeoutMs, stepAttempts: allowed } = scenario.limits;
  const clock = new TurnClock(turnTimeoutMs - totalOf(await store.attempts.list(key)).activeMs);
  const journal = new AttemptJournal(store.attempts, key, clock);
  const text = before?.revisions.at(-1)?.text;
  const drafted = await write(
    { audience, notice, failed: text === undefined ? null : { text, reason: before?.reason ?? '' } },
    {
      signal: AbortSignal.any([cancellationSignal, clock.signal]),
      settings: scenario.agents[agent],
      journal,
      attributes: {
        [GEN_AI.conversationId]: key.incidentId,
        [GEN_AI.agentId]: agent,
        [MUSTER.stateVersion]: stateVersion,
      },
    },
  )
    .finally(() => clock.stop())
    .catch(async (error: unknown): Promise<Drafted> => {
      if (cancellationSignal.aborted) throw cancellationSignal.reason;
      if (isNotTheAgents(error)) throw error;
      if (clock.signal.aborted) return { problem: `No reply came within ${turnTimeoutMs} ms.` };
      const failure = await countFailure(store.attempts, key, { error, activeMs: clock.activeMs, allowed });
      if (failure instanceof AgentGaveUp) return failedWith(failure.errorClass);
      throw failure;
    });
  return { agent, kind, drafted };
}
