import { checked, invalidResult } from '../../../protocol/checked-domain.ts';
import type { Domain } from '../../../protocol/domain.ts';
import { describeIssues } from '../../../protocol/message.ts';
import { budgetSchema, generalSearch } from './general.ts';
import { spaceOfSchema } from './schema-space.ts';
import { choicesSchema, type Space, spaceOfChoices, together } from './space.ts';

export interface SearchHints {
  choices?: ((view: unknown) => unknown) | undefined;
  planOf?: ((view: unknown, values: unknown) => unknown) | undefined;
  searchBudget?: number | undefined;
}

/** The general search, for a domain that has none of its own. */
export function searchFor(given: Domain, hints: SearchHints): ReturnType<typeof generalSearch> {
  const { choices, planOf = (_view, values) => values, searchBudget } = hints;
  const { error } = budgetSchema.safeParse(searchBudget);
  if (error) throw invalidResult(given, 'searchBudget', describeIssues(error));
  const domain = checked(given);

  function spaceOf(view: unknown): Space {
    if (!choices) return spaceOfSchema(domain.planSchema, domain.normalise(view, domain.hold(view)));
    const parsed = choicesSchema.safeParse(choices(view));
    if (!parsed.success) throw invalidResult(domain, 'choices', describeIssues(parsed.error));
    return together([spaceOfChoices(parsed.data)], ([values]) => planOf(view, values));
  }

  return generalSearch({
    ...domain,
    spaceOf,
    forecastAll: (view, plans) => plans.map((plan) => domain.forecast(view, plan)),
    budgetOf: () => searchBudget,
  });
}
