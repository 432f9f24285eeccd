import { canAgreeWithout } from '../../protocol/agreement.ts';
import type { Forecast, Target, Violation } from '../../protocol/forecast.ts';
import { electorateOf, type WeighedDeal, weigh } from './deals.ts';
import type { Deal } from './schema.ts';
import type { TableView } from './world.ts';

export const NO_DEAL: Deal = { choices: [] };

export function normaliseDeal({ issues }: TableView, { choices }: Deal): Deal {
  const place = (issue: string): number => issues.findIndex(({ id }) => id === issue);
  return { choices: choices.toSorted((a, b) => place(a.issue) - place(b.issue)) };
}

/** No deal at all is feasible, but is worth nothing to anyone and has no support. */
export function weighDeal(view: TableView, { choices }: Deal): WeighedDeal {
  if (choices.length === 0) return { picks: [], totals: view.positions.map(() => 0), supporters: [], passes: false };
  const picks = view.issues.map(({ id, options }) =>
    options.indexOf(choices.find(({ issue }) => issue === id)?.option ?? ''),
  );
  return weigh(view, picks);
}

export function forecastDeal(view: TableView, deal: Deal): Forecast {
  const violations = violationsOf(view, deal);
  if (violations.length > 0) return { violations, metrics: {}, targets: [] };

  const { totals, supporters } = weighDeal(view, deal);
  const electorate = electorateOf(view);
  const atLeast = (value: number, floor: number): Pick<Target, 'better' | 'value' | 'floor' | 'aspiration'> => ({
    better: 'higher',
    value,
    floor,
    aspiration: floor,
  });
  const targets: Target[] = view.positions.map(({ party, threshold }, index) => ({
    id: `score:${party}`,
    label: `the score for ${party}`,
    agent: party,
    hard: !canAgreeWithout(electorate, [party]),
    ...atLeast(totals[index] ?? 0, threshold),
  }));
  targets.push({
    id: 'support',
    label: 'the number of parties that may accept',
    agent: null,
    // Signed acceptances already prove it, so it is here for people to read.
    hard: false,
    ...atLeast(supporters.length, typeof view.rule === 'object' ? view.rule.atLeast : view.parties.length),
  });
  return { violations, metrics: Object.fromEntries(targets.map(({ id, value }) => [id, value])), targets };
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
