import type { Usage } from '../protocol/step.ts';
import { type Criterion, criteriaFor, type OutputKind, type Policy } from './policy.ts';

export const JUDGE_KINDS = ['rules', 'claude'] as const;
export const VERDICTS = ['pass', 'fail', 'unscored'] as const;

export type Verdict = (typeof VERDICTS)[number];

/** What the simulator made of the structured parts of a turn: its plans, citations and grounds. */
export interface Claims {
  upheld: number;
  refuted: { quote: string; reason: string }[];
  /** False if a program wrote the words from those same parts, so that there is nothing else to check. */
  freeProse: boolean;
}

/** What is judged. */
export interface Subject {
  kind?: OutputKind | undefined;
  output: string;
  /** All that the author could see. */
  context: string;
  /** The reports in the context that nobody had confirmed. */
  unverified: string[];
  claims?: Claims | undefined;
}

export interface Score {
  criterion: string;
  verdict: Verdict;
  /** Of a failure: the offending words, which occur in the output as they are. */
  quote: string | null;
  explanation: string;
}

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

export function unscored(criterion: string, explanation: string): Score {
  return { criterion, verdict: 'unscored', quote: null, explanation };
}
