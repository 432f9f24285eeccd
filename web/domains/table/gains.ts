import type { PicturedDeal, PicturedParty, TablePicture } from '../../../api/types.ts';

/** A deal as one party sees it. A gain is 0 at a party's threshold, and 1 at its best deal. */
export interface Spot {
  own: number;
  /** The mean of the other parties' gains. */
  others: number;
}

export function picksOf({ issues }: TablePicture, { choices }: Pick<PicturedDeal, 'choices'>): number[] {
  return issues.map(({ id, options }) => options.indexOf(choices.find(({ issue }) => issue === id)?.option ?? ''));
}

export function spotOf({ issues, parties }: TablePicture, party: PicturedParty, picks: number[]): Spot {
  const gainOf = ({ scores, threshold }: PicturedParty): number => {
    const total = scores.reduce((sum, row, issue) => sum + (row[picks[issue] ?? 0] ?? 0), 0);
    const open = scores.map((row, issue) =>
      row.filter((_score, at) => !issues[issue]?.withdrawn.includes(issues[issue].options[at] ?? '')),
    );
    const best = open.reduce((sum, row) => sum + Math.max(...row), 0);
    // A party that no deal can satisfy has no scale of gains, so its misses are measured against its threshold.
    return (total - threshold) / (best - threshold > 1e-9 ? best - threshold : Math.abs(threshold) || 1);
  };
  const others = parties.filter((other) => other !== party).map(gainOf);
  return { own: gainOf(party), others: others.reduce((a, b) => a + b, 0) / others.length };
}
