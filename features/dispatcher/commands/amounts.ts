const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const UNITS: [RegExp, number][] = [
  [/^s(?:ecs?|econds?)?$/, 1],
  [/^m(?:ins?|inutes?)?$/, 60],
  [/^h(?:rs?|ours?)?$/, 3_600],
  [/^days?$/, 86_400],
];
const NUMBER = '\\d+(?:\\.\\d+)?';
const SPAN = `${NUMBER} (?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|days?)`;

/** One length of time, in words that `inFigures` has been through. */
export const DURATION = `${SPAN}(?: (?:and )?${SPAN})*`;

/** Plain words, with each number in figures and apart from its unit. */
export function inFigures(plain: string): string {
  const any = (words: string[]): string => `(${words.join('|')})`;
  return plain
    .replace(/(\d) , (?=\d{3}\b)/g, '$1')
    .replace(/(\d)(?=[a-z])|\b(x)(?=\d)/g, '$1$2 ')
    .replace(/(\d) is\b/g, '$1 s')
    .replace(new RegExp(`\\b${any(TENS)}(?: ${any(SMALL.slice(1, 10))})?\\b`, 'g'), (_all, tens, ones) =>
      String(10 * (TENS.indexOf(tens) + 2) + Math.max(0, SMALL.indexOf(ones))),
    )
    .replace(new RegExp(`\\b${any(SMALL)}\\b`, 'g'), (word) => String(SMALL.indexOf(word)))
    .replace(/\b(?:(\d+) |a )?hundred(?: (?:and )?(\d\d?)\b)?/g, (_all, times = 1, more = 0) =>
      String(100 * times + Number(more)),
    )
    .replace(/\b(?:(\d+) |a )?thousand\b/g, (_all, times = 1) => String(1_000 * times))
    .replace(/\b(?:a )?quarter (?:of an )?hour\b/g, '15 minutes')
    .replace(/\b(?:a )?half (?:an? )?(?=hour|minute)/g, '0.5 ')
    .replace(/\b(?:an?|another) (?=hour|minute|second|day)/g, '1 ')
    .replace(/\b(\d+) and a half\b/g, '$1.5')
    .replace(/\b(\d+) (\w+) and a half\b/g, '$1.5 $2');
}

/** Of the one length of time that the words have, or null. */
export function secondsIn(figures: string): number | null {
  const [only, another] = figures.match(new RegExp(`\\b${DURATION}\\b`, 'g')) ?? [];
  if (!only || another) return null;
  return (only.match(new RegExp(`${SPAN}\\b`, 'g')) ?? []).reduce((sum, span) => {
    const [amount, unit = ''] = span.split(' ');
    return sum + Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? 0);
  }, 0);
}

/** In simulated seconds a real second, or null if the words name none. `now` is null or 0 if the clock stands. */
export function speedIn(figures: string, now: number | null): number | null {
  const times = (factor: number): number | null => (now ? Number((now * factor).toPrecision(4)) : null);
  const [, each] = new RegExp(`(${DURATION}) (?:1|per|each|every) second$`).exec(figures) ?? [];
  if (each) return secondsIn(each);
  const [number, another] = figures.match(new RegExp(NUMBER, 'g')) ?? [];
  if (another || /\b(?:percent|by)\b/.test(figures) || secondsIn(figures) !== null) return null;
  if (number && /\bslow(?:er|ly)?$/.test(figures)) return times(1 / Number(number));
  if (number && /\b(?:faster|quicker|as fast)$/.test(figures)) return times(Number(number));
  if (number) return Number(number);
  if (/\b(?:real ?time|normal)\b/.test(figures)) return 1;
  if (/\b(?:half|halve|slow|slower|slowly|decrease|reduce)\b/.test(figures)) return times(0.5);
  return /\b(?:double|twice|faster|quicker|up|increase)\b/.test(figures) ? times(2) : null;
}
