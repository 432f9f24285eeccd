const WORLD_CHARACTERS = 6_000;
const LONG_TEXT = 400;
/** A longer list of bare numbers is a grid or a series, which a model cannot read. */
const LONG_SERIES = 32;
const LIST_LENGTHS = [64, 32, 16, 8, 4, 2, 1];

/** JSON on one line, in which nothing can close a tag or begin a line. */
export function quote(value: unknown): string {
  const escaped = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<\u0085\u2028\u2029]/g, escaped);
}

/** Rows as quoted data between tags. If they do not all fit, the last ones are kept. */
export function section(tag: string, rows: unknown[], maxCharacters = Number.POSITIVE_INFINITY): string {
  const lines: string[] = [];
  let room = maxCharacters;
  for (const line of rows.map(quote).reverse()) {
    room -= line.length;
    if (room < 0 && lines.length > 0) break;
    lines.unshift(line);
  }
  const note = lines.length < rows.length ? [`(${rows.length - lines.length} more are left out.)`] : [];
  return [`<${tag}>`, ...lines, `</${tag}>`, ...note].join('\n');
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Any domain's view at a size that does not grow with its world: lists get shorter until the whole fits. */
export function abridge(world: unknown): unknown {
  for (const length of LIST_LENGTHS) {
    const short = shorten(world, length);
    if (quote(short).length <= WORLD_CHARACTERS) return short;
  }
  return 'too large to show';
}

function shorten(value: unknown, length: number): unknown {
  if (typeof value === 'string') return value.length > LONG_TEXT ? `${value.length} characters` : value;
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return shortenList(value, length);
  const entries = Object.entries(value);
  const kept = entries.slice(0, Math.max(length, LONG_SERIES)).map(([key, inner]) => [key, shorten(inner, length)]);
  return Object.fromEntries(
    kept.length < entries.length ? [...kept, ['…', `${entries.length - kept.length} more`]] : kept,
  );
}

/** Objects of one shape become a table, which names their keys once. */
function shortenList(items: unknown[], length: number): unknown {
  if (items.length > LONG_SERIES && items.every((item) => typeof item === 'number')) return `${items.length} numbers`;
  const kept = items.slice(0, length).map((item) => shorten(item, length));
  const more = items.length > length ? [`… ${items.length - length} more`] : [];
  const records = kept.filter(
    (item): item is object => typeof item === 'object' && item !== null && !Array.isArray(item),
  );
  const shapes = new Set(records.map((record) => Object.keys(record).join()));
  if (records.length < Math.max(2, kept.length) || shapes.size > 1) return [...kept, ...more];
  return { columns: Object.keys(records[0] ?? {}), rows: [...records.map(Object.values), ...more] };
}
