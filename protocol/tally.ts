import { type Electorate, meetsRule, weightBehind } from './agreement.ts';
import type { MessageKind } from './message.ts';

/** All that counting needs to know of an admitted message or a failed turn. */
export interface Move {
  agent: string;
  kind: MessageKind | 'FAILED';
  planHash?: string | undefined;
}

interface Acceptance {
  agent: string;
  planHash: string;
}

/** The plans of a round, in the order in which they were first proposed, each with its standing acceptances. */
export type Tally = { planHash: string; acceptedBy: string[] }[];

export function count(tally: Tally, { agent, kind, planHash }: Move): Tally {
  const without = (row: Tally[number]): Tally[number] => ({
    ...row,
    acceptedBy: row.acceptedBy.filter((id) => id !== agent),
  });
  switch (kind) {
    case 'PROPOSE':
    case 'COUNTERPROPOSE':
      if (planHash === undefined || tally.some((row) => row.planHash === planHash)) return tally;
      return [...tally, { planHash, acceptedBy: [] }];
    case 'ACCEPT':
      return tally.map((row) =>
        row.planHash === planHash ? { planHash, acceptedBy: [...without(row).acceptedBy, agent] } : row,
      );
    case 'WITHDRAW':
      return tally.map((row) => (row.planHash === planHash ? without(row) : row));
    case 'FAILED':
      return tally.map(without);
    default:
      return tally;
  }
}

export function acceptorsOf(tally: Tally, planHash: string | undefined): string[] {
  return tally.find((row) => row.planHash === planHash)?.acceptedBy ?? [];
}

export function standingAcceptances(tally: Tally): Acceptance[] {
  return tally.flatMap(({ planHash, acceptedBy }) => acceptedBy.map((agent) => ({ agent, planHash })));
}

/** The plans that meet the rule and, among those, have the most weight behind them. The tie-break decides between several. */
export function agreedPlans(tally: Tally, electorate: Electorate): Tally {
  const agreed = tally.filter((row) => meetsRule(electorate, row.acceptedBy));
  const weights = agreed.map(({ acceptedBy }) => weightBehind(electorate, acceptedBy));
  return agreed.filter((_row, index) => weights[index] === Math.max(...weights));
}
