/** JSON on one line, in which nothing can close a tag or begin a line. */
export function quote(value: unknown): string {
  const escaped = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<\u0085\u2028\u2029]/g, escaped);
}

/** The last rows that fit, and one at least. */
export function lastThatFit<Row>(
  rows: Row[],
  maxCharacters: number,
  shown: (row: Row) => unknown = (row) => row,
): Row[] {
  let room = maxCharacters;
  const tooMuch = rows.findLastIndex((row) => {
    room -= quote(shown(row)).length;
    return room < 0;
  });
  return rows.slice(Math.min(tooMuch + 1, rows.length - 1));
}

/** Rows as quoted data between tags. If they do not all fit, the last ones are kept. */
export function section(tag: string, rows: unknown[], maxCharacters = Number.POSITIVE_INFINITY): string {
  const lines = lastThatFit(rows, maxCharacters).map(quote);
  const note = lines.length < rows.length ? [`(${rows.length - lines.length} more are left out.)`] : [];
  return [`<${tag}>`, ...lines, `</${tag}>`, ...note].join('\n');
}

/** It never leaves half of a surrogate pair, which an API would refuse. */
export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
