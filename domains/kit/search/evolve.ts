import { canonical } from '../../../protocol/canonical.ts';
import { type Die, dieFrom } from '../draws.ts';
import { byMerit, type Tried } from './merit.ts';
import type { Gene, Space } from './space.ts';

const FOUNDERS = 24;
const PARENTS = 8;
/** A generation's forecasts can be asked for at once. */
const CHILDREN = 8;
/** A line that has not got better in this many forecasts is stuck, and another is founded. */
const PATIENCE = 300;
/** Draws that may give nothing new before a line counts as used up. */
const DRAWS = 40 * CHILDREN;

type Member = Tried & { picks: number[] };

export interface Trial {
  /** The plan in its normal form, or undefined if the domain would refuse it. */
  normalise(plan: unknown): unknown;
  weighAll(plans: unknown[]): Tried[];
}

/**
 * Tries up to `budget` different plans, each a small change to one of the best so far. Its luck is fixed, so the same
 * forecasts always lead to the same plans.
 */
export function evolve(space: Space, budget: number, trial: Trial): Tried[] {
  const die = dieFrom(1);
  const seen = new Set<string>();
  const tried: Member[] = [];

  function breed(most: number, draw: (attempt: number) => number[]): Member[] {
    const fresh: { picks: number[]; plan: unknown }[] = [];
    for (let attempt = 0; attempt < DRAWS && fresh.length < Math.min(most, budget - tried.length); attempt += 1) {
      const picks = draw(attempt);
      const plan = trial.normalise(space.valueAt(picks));
      const text = canonical(plan);
      if (plan !== undefined && !seen.has(text)) fresh.push({ picks, plan });
      seen.add(text);
    }
    const born = trial
      .weighAll(fresh.map(({ plan }) => plan))
      .map((one, at) => ({ ...one, picks: fresh[at]?.picks ?? [] }));
    tried.push(...born);
    return born;
  }

  const founder = (attempt: number): number[] => {
    if (attempt === 0) return space.start;
    // Where most plans are infeasible, those near the start are the likeliest not to be.
    if (attempt % 3 === 0) return changed(changed(space.start, space.genes, die), space.genes, die);
    return space.genes.map(({ size }) => die(size));
  };
  for (let line = breed(FOUNDERS, founder); line.length > 0; line = breed(FOUNDERS, founder)) {
    line.sort(byMerit);
    for (let idle = 0; idle < PATIENCE; ) {
      const [best] = line as [Member];
      const parent = (): number[] => line[Math.min(die(PARENTS), die(PARENTS), line.length - 1)]?.picks ?? [];
      const children = breed(CHILDREN, () =>
        die(5) === 0 ? crossed(parent(), parent(), die) : changed(parent(), space.genes, die),
      );
      if (children.length === 0) break;
      idle = children.some((child) => byMerit(child, best) < 0) ? 0 : idle + children.length;
      // A child wins a tie, so that a line can drift across a plateau.
      line = [...children, ...line].sort(byMerit).slice(0, PARENTS);
    }
  }
  return tried.map(({ picks: _picks, ...one }) => one);
}

function crossed(mother: number[], father: number[], die: Die): number[] {
  return mother.map((pick, at) => (die(2) === 0 ? pick : (father[at] ?? pick)));
}

/** One change, and now and then more. A plan at a limit can often get better only if two of its choices move together. */
function changed(from: number[], genes: Gene[], die: Die): number[] {
  const picks = [...from];
  const free = genes.flatMap(({ size }, at) => (size > 1 ? at : []));
  const set = (at: number, pick: number): void => {
    picks[at] = Math.max(0, Math.min((genes[at]?.size ?? 1) - 1, pick));
  };
  do {
    const [one = 0, other = 0] = [free[die(free.length)], free[die(free.length)]];
    const [first = 0, second = 0] = [picks[one], picks[other]];
    const { size, ordered } = genes[one] ?? { size: 1, ordered: false };
    // Small steps are as likely as large ones, whatever the range.
    const step = (die(2) === 0 ? 1 : -1) * (1 + die(2 ** die(Math.ceil(Math.log2(size)))));
    const inPair = one !== other && die(3) === 0;
    if (ordered) set(one, first + step);
    else set(one, inPair ? second : (first + 1 + die(size - 1)) % size);
    if (inPair) set(other, ordered ? second - step : first);
  } while (die(3) === 0);
  return picks;
}
