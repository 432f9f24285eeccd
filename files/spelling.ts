import { closest, distance } from 'fastest-levenshtein';

/** The same for names that differ only in letter case, in the width of their letters and in how their words are joined. */
export function spelling(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

const NAMES_LISTED = 12;
const LONGEST_NAME = 200;

/** What to write instead of a name that is not known. */
export function suggest(given: string, known: readonly string[]): string {
  if (known.length === 0) return 'Remove it.';
  const typed = spelling(given.slice(0, LONGEST_NAME));
  const nearest = closest(typed, known.map(spelling));
  if (distance(typed, nearest) <= Math.ceil(nearest.length / 3) && typed !== '') {
    return `Did you mean "${known.find((name) => spelling(name) === nearest)}"?`;
  }
  return `Use one of: ${known.slice(0, NAMES_LISTED).join(', ')}${known.length > NAMES_LISTED ? ', …' : '.'}`;
}
