import type { Usage } from '../../../protocol/step.ts';
import type { JUDGE_KINDS, Score, Subject } from '../score.ts';
import { type Criterion, criteriaFor, type Policy } from './policy.ts';

export type { Score, Subject };

export interface Judgement {
  scores: Score[];
  /** Of a model judge. `reply` is null if none came. */
  call?: { system: string; user: string; reply: string | null; usage: Usage };
}

/** The judge gave no reply, so nothing was paid for. */
export class JudgeUnavailable extends Error {
  override name = 'JudgeUnavailable';
  /** False if no call will work until a person acts, as with a bad key. */
  readonly mayPass: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, mayPass: boolean, retryAfterMs?: number) {
    super(message);
    this.mayPass = mayPass;
    this.retryAfterMs = retryAfterMs;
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
  return criteria.length === 0 ? { scores: [] } : judge.assess(criteria, subject, signal);
}

/** What the id of such a judge starts with. That of Claude starts with its model. */
export const OPENAI_JUDGE = 'openai:';

export function kindOfJudge(id: string): Judge['kind'] {
  if (id.startsWith('rules@')) return 'rules';
  return id.startsWith(OPENAI_JUDGE) ? 'openai' : 'claude';
}

export function unscored(criterion: string, explanation: string): Score {
  return { criterion, verdict: 'unscored', quote: null, explanation };
}
