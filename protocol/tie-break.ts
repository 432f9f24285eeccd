import type { Electorate } from './agreement.ts';
import type { Discussion } from './record/discussion.ts';
import { agreedPlans } from './tally.ts';

/**
 * Of the agreed plans, those that the voters themselves put first. The order in which a voter accepted plans is its order of
 * preference, and a plan costs the voter's weight for each tied plan that the voter put before it (a Borda count).
 */
export function preferredPlans({ tally, messages }: Discussion, electorate: Electorate): string[] {
  const tied = agreedPlans(tally, electorate);
  const ballots = electorate.voters.map(({ id, weight }) => {
    const acceptedAt = tied.map(({ planHash, acceptedBy }) =>
      acceptedBy.includes(id)
        ? messages.findLastIndex((said) => said.kind === 'ACCEPT' && said.from === id && said.planHash === planHash)
        : Infinity,
    );
    return acceptedAt.map((own) => weight * acceptedAt.filter((other) => other < own).length);
  });
  // Added up from the smallest, so that rounding does not depend on the voters' order.
  const costs = tied.map((_plan, at) =>
    ballots
      .map((ballot) => ballot[at] ?? 0)
      .sort((a, b) => a - b)
      .reduce((a, b) => a + b, 0),
  );
  return tied.flatMap(({ planHash }, at) => (costs[at] === Math.min(...costs) ? planHash : []));
}
