import { mean } from 'd3-array';
import type { AgentView } from '../../../protocol/view.ts';
import type { DealSpace, Picks, Sum } from '../space.ts';
import { demandAt, lowestOfferAt } from './demand.ts';
import type { TabledDeal } from './tabled.ts';

/** What a party is taken to lose, as a share of its best gain, if no issue goes its way. */
const USUAL_LOSS = 0.8;
/** How far that is expected to be off: for the whole table, for one issue, for one option, and with an option's distance. */
const SPREAD = { table: 0.3, issue: 0.4, option: 0.5, distance: 0.3 };
/** An issue with more options than this is likely to be a scale, such as a price. */
const FEW_OPTIONS = 5;
/** A deal is taken to clear a demand, or to miss it, by this much. */
const MARGIN = 0.04;
/** The variance with which a party may depart from that, since not all parties concede as rule parties do. */
const NOISE = 0.002;
const SWEEPS = 20;

/** An unknown of the guess, in units of its spread. It starts at 0. */
interface Unknown {
  value: number;
}

/** What an option adds to the party's gain: `expected`, and each unknown times its factor. */
interface Estimate {
  expected: number;
  terms: [Unknown, number][];
}

/** The party's gain from this deal is above the level (side 1) or below it (side -1). */
interface Hint {
  picks: Picks;
  level: number;
  side: 1 | -1;
}

type Clock = Pick<AgentView, 'exchange' | 'maxExchanges'>;

/**
 * Guesses a party's gain from every deal, on a scale from its threshold (0) to its best deal (1), from its moves alone. Its
 * first offer shows the options that it likes best. The guess is then bent as little as it takes to agree with what the
 * party has accepted and passed over. `own` is what the options are worth to the one who guesses.
 */
export function guessGains(party: string, space: DealSpace, own: Sum, tabled: TabledDeal[], clock: Clock): Sum {
  const backed = tabled.filter(({ backedIn }) => backedIn.has(party));
  const [first] = backed.toSorted((a, b) => (a.backedIn.get(party) ?? 0) - (b.backedIn.get(party) ?? 0));
  // One that has backed nothing has refused what is best for the guesser, and so is taken to want the opposite.
  const favourite =
    first?.picks ?? space.bestFor({ base: 0, values: own.values.map((row) => row.map((value) => -value)) });
  const estimates = firstEstimates(space, own, favourite);
  fit(estimates, hintsOf(party, tabled, clock));
  return { base: 1, values: estimates.map((row) => row.map((estimate) => Math.min(0, worthOf(estimate)))) };
}

function worthOf({ expected, terms }: Estimate): number {
  return terms.reduce((sum, [{ value }, factor]) => sum + value * factor, expected);
}

/** On a scale, an option is taken to cost the party in proportion to its distance from the favourite, by the guesser's own scores. */
function firstEstimates(space: DealSpace, own: Sum, favourite: Picks): Estimate[][] {
  const issues = own.values.length;
  const ofTable = { value: 0 };
  return own.values.map((scores, issue) => {
    const [best = 0, open = []] = [favourite[issue], space.open[issue]];
    const distances = scores.map((score) => Math.abs(score - (scores[best] ?? 0)));
    const usual = mean(open, (option) => (option === best ? undefined : distances[option])) ?? 0;
    const scale = Math.max(0, 1 - FEW_OPTIONS / open.length);
    const [ofIssue, ofDistance] = [{ value: 0 }, { value: 0 }];
    return distances.map((distance, option): Estimate => {
      if (option === best) return { expected: 0, terms: [] };
      const further = usual === 0 ? 0 : distance / usual - 1;
      const size = (1 + scale * further) / issues;
      return {
        expected: -USUAL_LOSS * size,
        terms: [
          [ofTable, SPREAD.table * size],
          [ofIssue, SPREAD.issue * size],
          [ofDistance, (SPREAD.distance * further) / issues],
          [{ value: 0 }, (SPREAD.option * (1 - scale)) / issues],
        ],
      };
    });
  });
}

/** Hildreth's method for least squares under inequalities: each hint in turn pulls the unknowns just as far as it needs. */
function fit(estimates: Estimate[][], hints: Hint[]): void {
  const rows = hints.map(({ picks, level, side }) => {
    const parts = picks.flatMap((option, issue) => estimates[issue]?.[option] ?? []);
    const factors = new Map<Unknown, number>();
    for (const [unknown, factor] of parts.flatMap(({ terms }) => terms))
      factors.set(unknown, (factors.get(unknown) ?? 0) + factor);
    const above: Estimate = {
      expected: parts.reduce((sum, { expected }) => sum + expected, 1 - level),
      terms: [...factors],
    };
    return { above, side, pull: 0, stiffness: above.terms.reduce((sum, [, factor]) => sum + factor * factor, NOISE) };
  });
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of rows) {
      const { above, side, pull, stiffness } = row;
      row.pull = Math.max(0, pull + (MARGIN - side * worthOf(above) - NOISE * pull) / stiffness);
      for (const [unknown, factor] of above.terms) unknown.value += side * (row.pull - pull) * factor;
    }
  }
}

function hintsOf(party: string, tabled: TabledDeal[], { exchange, maxExchanges }: Clock): Hint[] {
  return tabled.flatMap(({ picks, since, backedIn }): Hint[] => {
    const backed = backedIn.get(party);
    const lastPassedOver = (backed ?? exchange) - 1;
    const hints: Hint[] = [];
    if (backed) hints.push({ picks, level: lowestOfferAt(backed, maxExchanges), side: 1 });
    if (lastPassedOver > since) hints.push({ picks, level: demandAt(lastPassedOver, maxExchanges), side: -1 });
    return hints;
  });
}
