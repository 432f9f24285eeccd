import type { Score, Subject } from '../score.ts';
import type { Criterion } from './policy.ts';
import { findPhrase } from './text.ts';

export const GROUNDED = 'grounded';
export const NO_CONTEXT = 'There is no context to hold the output against.';

/** A forbidden phrase, or a claim that the simulator refuted. No judge can excuse either. */
export function exactFailure(
  { id, forbid }: Criterion,
  { output, claims }: Pick<Subject, 'output' | 'claims'>,
): Score | null {
  const failed = (quote: string, reason: string): Score => ({
    ...{ criterion: id, verdict: 'fail', quote },
    explanation: `Rule check: ${reason}.`,
  });
  const found = findPhrase(output, forbid);
  if (found) return failed(found.quote, `It uses the forbidden phrase "${found.phrase}"`);
  const [refuted] = id === GROUNDED ? (claims?.refuted ?? []) : [];
  return refuted ? failed(refuted.quote, `The simulator does not bear it out: ${refuted.reason}`) : null;
}

/** The verdict, if it can be had without reading prose. */
export function exactScore(criterion: Criterion, subject: Subject): Score | null {
  const failure = exactFailure(criterion, subject);
  if (failure || criterion.id !== GROUNDED || subject.claims?.freeProse !== false) return failure;
  const explanation = 'Rule check: a program wrote it from what the simulator gave.';
  return { criterion: GROUNDED, verdict: 'pass', quote: null, explanation };
}
