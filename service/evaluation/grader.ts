import type { Grader } from '../../judge/judge.ts';
import { rulesJudge } from '../../judge/rules/judge.ts';
import { loadPolicy } from './policy.ts';

/** The policy and the judge that `judgeText` needs. */
export async function openGrader(): Promise<Grader> {
  return { policy: await loadPolicy(), judge: rulesJudge };
}
