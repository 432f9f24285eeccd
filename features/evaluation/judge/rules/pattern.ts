/** A class of words, as a group for `pattern`. Members are separated by commas, and each may be a regular expression. */
export function words(list: string): string {
  return `(?:${list.trim().split(/,\s+/).join('|')})`;
}

/** A regular expression over whole words of normalised text. ` ~3 ` stands for up to three words of any kind. */
export function pattern(...alternatives: string[]): RegExp {
  const source = alternatives.join('|').replace(/ ~(\d) /g, ' (?:\\S+ ){0,$1}?');
  return new RegExp(`(?<!\\w)(?:${source})(?!\\w)`);
}

/** The offending words and why they offend. */
export interface Offence {
  quote: string;
  reason: string;
}
