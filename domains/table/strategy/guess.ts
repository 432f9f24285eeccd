import type { DealSpace, Picks, Sum } from '../space.ts';
import { demandAt } from './demand.ts';
import type { TabledDeal } from './tabled.ts';

/** What a party is taken to lose, as a share of its best gain, if no issue goes its way. */
const USUAL_LOSS = 0.8;
/** How far that is expected to be off: for the whole table, for one issue, and for one option. */
const SPREAD = { table: 0.3, issue: 0.4, option: 0.5 };
/** A deal is taken to clear a demand, or to miss it, by this much. */
const MARGIN = 0.04;
/** The variance with which a party may depart from that, since not all parties concede as rule parties do. */
const NOISE = 0.002;
const SWEEPS = 20;

/** The party's gain from this deal is above the level (side 1) or below it (side -1). */
interface Hint {
  picks: Picks;
  level: number;
  side: 1 | -1;
}

/**
 * Guesses a party's gain from every deal, on a scale from its threshold (0) to its best deal (1), from its moves alone. Its
 * first offer shows the options that it likes best. The guess is then bent as little as it takes to agree with what the
 * party has accepted and passed over, by Hildreth's method for least squares under inequalities.
 */
export function guessGains(
  party: string,
  space: DealSpace,
  tabled: TabledDeal[],
  exchange: number,
  maxExchanges: number,
): Sum {
  const backed = tabled.filter(({ backedIn }) => backedIn.has(party));
  const [first] = backed.toSorted((a, b) => (a.backedIn.get(party) ?? 0) - (b.backedIn.get(party) ?? 0));
  if (!first) return { base: 1 - USUAL_LOSS / 2, values: [] };

  const issues = space.open.length;
  const [ofTable, ofIssue, ofOption] = [SPREAD.table, SPREAD.issue, SPREAD.option].map(
    (spread) => (spread / issues) ** 2,
  ) as [number, number, number];
  let shared = -USUAL_LOSS / issues;
  const byIssue = space.open.map(() => 0);
  const byOption = space.open.map(() => new Map<number, number>());
  const worthOf = (issue: number, option: number): number =>
    option === first.picks[issue] ? 0 : shared + (byIssue[issue] ?? 0) + (byOption[issue]?.get(option) ?? 0);

  const hints = hintsOf(party, tabled, exchange, maxExchanges).map((hint) => ({
    ...hint,
    changed: hint.picks.flatMap((option, issue) => (option === first.picks[issue] ? [] : [[issue, option] as const])),
    pull: 0,
  }));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const hint of hints) {
      const { changed, level, side, pull } = hint;
      const gain = changed.reduce((sum, [issue, option]) => sum + worthOf(issue, option), 1);
      const stiffness = NOISE + changed.length * (changed.length * ofTable + ofIssue + ofOption);
      hint.pull = Math.max(0, pull + (MARGIN - side * (gain - level) - NOISE * pull) / stiffness);
      const step = side * (hint.pull - pull);
      shared += step * changed.length * ofTable;
      for (const [issue, option] of changed) {
        byIssue[issue] = (byIssue[issue] ?? 0) + step * ofIssue;
        byOption[issue]?.set(option, (byOption[issue].get(option) ?? 0) + step * ofOption);
      }
    }
  }
  const values = space.open.map((open, issue) =>
    Array.from({ length: (open.at(-1) ?? 0) + 1 }, (_none, option) => Math.min(0, worthOf(issue, option))),
  );
  return { base: 1, values };
}

function hintsOf(party: string, tabled: TabledDeal[], exchange: number, maxExchanges: number): Hint[] {
  return tabled.flatMap(({ picks, since, backedIn }): Hint[] => {
    const backed = backedIn.get(party);
    const lastPassedOver = (backed ?? exchange) - 1;
    const hints: Hint[] = [];
    if (backed) hints.push({ picks, level: demandAt(backed, maxExchanges), side: 1 });
    if (lastPassedOver > since) hints.push({ picks, level: demandAt(lastPassedOver, maxExchanges), side: -1 });
    return hints;
  });
}
