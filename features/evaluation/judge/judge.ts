import type { Usage } from '../../../protocol/step.ts';
import type { JUDGE_KINDS, Score, Subject } from '../score.ts';
import { exactFailure } from './exact.ts';
import { runCheck } from './own-check.ts';
import { type Criterion, criteriaFor, type Policy } from './policy.ts';

export type { Score, Subject };

export interface Judgement {
  scores: Score[];
  /** Of a chat model. `reply` is null if none came. */
  call?: { system: string; user: string; reply: string | null; usage: Usage };
}

/** The judge gave no reply, so nothing was paid for. */
export class JudgeUnavailable extends Error {
  override name = 'JudgeUnavailable';
  /** False if no call will work until a person acts, as with a bad key. */
  readonly mayPass: boolean;
  readonly retryAfterMs: number | undefined;
  /** Of the criteria that are functions, which need no judge. */
  readonly scores: Score[];

  constructor(message: string, mayPass: boolean, retryAfterMs?: number, scores: Score[] = []) {
    super(message);
    this.mayPass = mayPass;
    this.retryAfterMs = retryAfterMs;
    this.scores = scores;
  }
}

export interface Judge {
  kind: (typeof JUDGE_KINDS)[number];
  /** Differs whenever verdicts could: with the edition of the rules, or with the model and its prompt. */
  id: string;
  /** One score a criterion, in order. */
  assess(criteria: Criterion[], subject: Subject, signal?: AbortSignal): Promise<Judgement>;
}

export interface Grader {
  policy: Policy;
  judge: Judge;
}

/** Scores a text on each criterion that applies to its kind. It stores nothing, and may throw `JudgeUnavailable`. */
export async function judgeText({ policy, judge }: Grader, subject: Subject, signal?: AbortSignal): Promise<Judgement> {
  const criteria = criteriaFor(policy, subject.kind);
  const toRead = criteria.filter(({ check }) => !check);
  const checked = await Promise.all(
    criteria.flatMap((one) => (one.check ? (exactFailure(one, subject) ?? runCheck(one.id, one.check, subject)) : [])),
  );
  const judgement =
    toRead.length === 0
      ? { scores: [] }
      : await judge.assess(toRead, subject, signal).catch((error: unknown) => {
          throw error instanceof JudgeUnavailable
            ? new JudgeUnavailable(error.message, error.mayPass, error.retryAfterMs, checked)
            : error;
        });
  const all = [...judgement.scores, ...checked];
  return { ...judgement, scores: criteria.flatMap(({ id }) => all.filter(({ criterion }) => criterion === id)) };
}

/** What the id of such a judge starts with. That of Claude starts with its model. */
export const OPENAI_JUDGE = 'openai:';
export const LOCAL_JUDGE = 'local:';

export function kindOfJudge(id: string): Judge['kind'] {
  if (id.startsWith('rules@')) return 'rules';
  if (id.startsWith(LOCAL_JUDGE)) return 'local';
  return id.startsWith(OPENAI_JUDGE) ? 'openai' : 'claude';
}

export function unscored(criterion: string, explanation: string): Score {
  return { criterion, verdict: 'unscored', quote: null, explanation };
}
