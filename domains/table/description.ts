import type { TableView } from './world.ts';

/** An observation lists a party's scores in the order in which this lists the options. */
export function describeView({ issues }: TableView): string {
  const lines = issues.map(({ id, options, withdrawn }) => {
    const shown = options.map((option) => (withdrawn.includes(option) ? `${option} (withdrawn)` : option));
    return `${id}: ${shown.join(' / ')}`;
  });
  return [
    "A deal picks one option of each issue. A party's score is the sum of its scores for them, listed in this order.",
    ...lines,
  ].join('\n');
}
