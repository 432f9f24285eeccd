import type { Domain } from '../../protocol/domain.ts';
import { cut, quote } from './quote.ts';

const DESCRIPTION_CHARACTERS = 12_000;
const JSON_CHARACTERS = 6_000;
const LIST_LENGTHS = [1_024, 256, 64, 32, 16, 8, 4, 2, 1];
/** However short the lists get, an object keeps this many fields and a text this many characters. */
const LEAST = { fields: 32, characters: 200 } as const;
const CHARACTERS_PER_ITEM = 32;

/** The public view as a model reads it: the domain's own lines or, if it has none, one abridged copy of the JSON. */
export function worldRows(domain: Domain, view: unknown): unknown[] {
  if (!domain.describeView) return [abridge(view)];
  const lines = domain.describeView(view).split(/\r?\n/).filter(Boolean);
  let room = DESCRIPTION_CHARACTERS;
  const kept = lines.flatMap((line) => {
    const shown = room > 0 ? cut(line, room) : [];
    room -= line.length;
    return shown;
  });
  return kept.length < lines.length ? [...kept, `… ${lines.length - kept.length} more lines`] : kept;
}

/** Any view at a size that does not grow with its world: lists and texts get shorter until the whole fits. */
export function abridge(world: unknown): unknown {
  for (const length of LIST_LENGTHS) {
    const short = shorten(world, length);
    if (quote(short).length <= JSON_CHARACTERS) return short;
  }
  return cut(JSON.stringify(shorten(world, 1)), JSON_CHARACTERS / 2);
}

function shorten(value: unknown, length: number): unknown {
  if (typeof value === 'string') return cut(value, Math.max(LEAST.characters, length * CHARACTERS_PER_ITEM));
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return shortenList(value, length);
  const entries = Object.entries(value);
  const kept = entries.slice(0, Math.max(length, LEAST.fields)).map(([key, inner]) => [key, shorten(inner, length)]);
  return Object.fromEntries(
    kept.length < entries.length ? [...kept, ['…', `${entries.length - kept.length} more`]] : kept,
  );
}

/** Objects of one shape become a table, which names their keys once. */
function shortenList(items: unknown[], length: number): unknown {
  const kept = items.slice(0, length).map((item) => shorten(item, length));
  const more = items.length > length ? [`… ${items.length - length} more`] : [];
  const records = kept.filter(
    (item): item is object => typeof item === 'object' && item !== null && !Array.isArray(item),
  );
  const shapes = new Set(records.map((record) => Object.keys(record).join()));
  if (records.length < Math.max(2, kept.length) || shapes.size > 1) return [...kept, ...more];
  return { columns: Object.keys(records[0] ?? {}), rows: [...records.map(Object.values), ...more] };
}
