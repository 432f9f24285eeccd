export interface Voter {
  id: string;
  weight: number;
}

/** `supermajority` is more than two thirds of the weight. */
export type Rule = 'unanimous' | 'supermajority' | { atLeast: number; including: string[] };

export interface Electorate {
  voters: Voter[];
  rule: Rule;
}

export function meetsRule({ voters, rule }: Electorate, agents: readonly string[]): boolean {
  const inFavour = voters.filter((voter) => agents.includes(voter.id));
  if (inFavour.length === 0) return false;
  if (rule === 'unanimous') return inFavour.length === voters.length;
  if (rule === 'supermajority') return 3 * weightOf(inFavour) > 2 * weightOf(voters);
  return inFavour.length >= rule.atLeast && rule.including.every((id) => inFavour.some((voter) => voter.id === id));
}

export function weightBehind({ voters }: Electorate, agents: readonly string[]): number {
  return weightOf(voters.filter(({ id }) => agents.includes(id)));
}

export function canAgreeWithout(electorate: Electorate, absent: readonly string[]): boolean {
  const present = electorate.voters.map((voter) => voter.id).filter((id) => !absent.includes(id));
  return meetsRule(electorate, present);
}

export function describeRule(rule: Rule): string {
  if (rule === 'unanimous') return 'all must accept';
  if (rule === 'supermajority') return 'more than two thirds of the weight must accept';
  const including = rule.including.length > 0 ? `, including ${rule.including.join(' and ')}` : '';
  return `at least ${rule.atLeast} must accept${including}`;
}

/** Added up from the smallest, so that rounding does not depend on the voters' order. */
function weightOf(voters: Voter[]): number {
  const weights = voters.map(({ weight }) => weight).sort((a, b) => a - b);
  return weights.reduce((sum, weight) => sum + weight, 0);
}
