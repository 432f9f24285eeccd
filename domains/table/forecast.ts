import { canAgreeWithout } from '../../protocol/agreement.ts';
import type { Forecast, Target, Violation } from '../../protocol/forecast.ts';
import { electorateOf, picksOf, totalOf, type WeighedDeal, weigh } from './deals.ts';
import type { Deal } from './schema.ts';
import { DealSpace } from './space.ts';
import type { TableView } from './world.ts';

export const NO_DEAL: Deal = { choices: [] };

export function normaliseDeal({ issues }: TableView, { choices }: Deal): Deal {
  const place = (issue: string): number => issues.findIndex(({ id }) => id === issue);
  return { choices: choices.toSorted((a, b) => place(a.issue) - place(b.issue)) };
}

/** No deal at all is feasible, but is worth nothing to anyone and has no support. */
export function weighDeal(view: TableView, deal: Deal): WeighedDeal {
  if (deal.choices.length === 0)
    return { picks: [], totals: view.positions.map(() => 0), supporters: [], passes: false };
  return weigh(view, picksOf(view, deal));
}

/** A party aspires to its best deal. One whose position is not known has no target, and is counted as unknown. */
export function forecastDeal(view: TableView, deal: Deal): Forecast {
  const violations = violationsOf(view, deal);
  if (violations.length > 0) return { violations, metrics: {}, targets: [] };

  const { totals, supporters } = weighDeal(view, deal);
  const [electorate, space] = [electorateOf(view), new DealSpace(view.issues)];
  const targets = view.positions.map((position, index): Target => {
    const { party, threshold, scores } = position;
    return {
      id: `score:${party}`,
      label: `the score for ${party}`,
      agent: party,
      hard: !canAgreeWithout(electorate, [party]),
      better: 'higher',
      value: totals[index] ?? 0,
      floor: threshold,
      aspiration: Math.max(threshold, totalOf(position, space.bestFor({ base: 0, values: scores }))),
    };
  });
  const counts = { thresholdsMet: supporters.length, thresholdsUnknown: view.parties.length - targets.length };
  const metrics = { ...Object.fromEntries(targets.map(({ id, value }) => [id, value])), ...counts };
  return { violations, metrics, targets };
}

function violationsOf({ issues }: TableView, { choices }: Deal): Violation[] {
  if (choices.length === 0) return [];
  const strangers = choices
    .filter(({ issue }) => !issues.some(({ id }) => id === issue))
    .map(({ issue }) => ({ code: 'unknown-issue', message: `there is no issue "${issue}"` }));
  const wrong = issues.flatMap(({ id, options, withdrawn }): Violation[] => {
    const [choice, ...more] = choices.filter(({ issue }) => issue === id);
    if (!choice) return [{ code: 'issue-left-open', message: `no option is chosen for "${id}"` }];
    if (more.length > 0) return [{ code: 'issue-chosen-twice', message: `"${id}" is chosen more than once` }];
    const { option } = choice;
    if (!options.includes(option)) return [{ code: 'unknown-option', message: `"${id}" has no option "${option}"` }];
    return withdrawn.includes(option)
      ? [{ code: 'option-withdrawn', message: `"${option}" of "${id}" is withdrawn` }]
      : [];
  });
  return [...strangers, ...wrong];
}
