import { type Measure, measureNamed } from '../../domains/kit/measures.ts';
import type { Setting } from '../../protocol/record/situation.ts';

/** Every number of an outcome, with a dot between the names of one that is nested. */
export function numbersIn(outcome: unknown, prefix = ''): Map<string, number> {
  if (typeof outcome !== 'object' || outcome === null || Array.isArray(outcome)) return new Map();
  return new Map(
    Object.entries(outcome).flatMap(([name, value]) =>
      typeof value === 'number' ? [[prefix + name, value] as const] : [...numbersIn(value, `${prefix}${name}.`)],
    ),
  );
}

/** How to put these figures to a person, with those that matter most first. */
export function measuresFor({ domain, scenario }: Setting, names: Iterable<string>): Measure[] {
  const wanted = new Set(names);
  const known = domain.measures?.(scenario) ?? [];
  const others = [...wanted].filter((name) => !known.some(({ id }) => id === name)).sort();
  return [
    ...known.filter(({ id }) => wanted.has(id)),
    ...others.map((name) => ({ ...measureNamed(name.replaceAll('.', ': '), undefined), id: name })),
  ];
}
