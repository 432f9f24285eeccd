import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { MESSAGE_KINDS } from '../../protocol/message.ts';
import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import type { EntryPage, EntryQuery } from '../shapes/entries.ts';
import { wordsShownFor } from './entry-words.ts';
import { roundsUpTo } from './rounds.ts';

const ENTRIES_PER_READ = 500;

/** A search that finds little stops here with a short page, and `next` says where to go on. */
const ENTRIES_PER_SEARCH = 25_000;

/** Nobody looks for words in these, and their random letters would match short ones. */
const OPAQUE = new Set(['signature', 'heard', 'publicKey', 'serviceKey', 'scenario', 'forecast']);

/** The filter sees only what `shown` leaves of an entry, so that it cannot be used to find out the rest. */
export async function listEntries(
  archive: Archive,
  id: string,
  query: EntryQuery,
  shown: (entry: Entry) => Entry = (entry) => entry,
): Promise<EntryPage> {
  const { seq: lastSeq } = (await requireIncident(archive, id)).tip;
  const range = { after: query.after ?? 0, before: Math.min(query.before ?? Infinity, lastSeq + 1) };
  if (query.round !== undefined) {
    const mark = (await roundsUpTo(archive, id, lastSeq)).find(({ round }) => round === query.round);
    range.after = Math.max(range.after, (mark?.startSeq ?? range.before) - 1);
    range.before = Math.min(range.before, (mark?.end?.seq ?? lastSeq) + 1);
  }
  const types = query.type?.map((name) =>
    MESSAGE_KINDS.some((kind) => kind === name) ? 'message' : (name as EntryType),
  );
  const agents = query.text ? (await archive.store.ledgers.at(id, { seq: 1 })).opening.agents : [];
  const names = new Map(agents.map((agent) => [agent.id, agent.name]));
  const entries: Entry[] = [];
  let reached: number | null = null;
  for (let read = 0, limit = query.limit + 1; read < ENTRIES_PER_SEARCH; read += limit, limit = ENTRIES_PER_READ) {
    const chunk = await archive.store.lookups.entries(id, { ...range, order: query.order, types, limit });
    entries.push(...chunk.map(shown).filter((entry) => matches(entry, query, names)));
    const last = entries[query.limit - 1];
    if (last && entries.length > query.limit)
      return { entries: entries.slice(0, query.limit), next: last.seq, lastSeq };
    reached = chunk[limit - 1]?.seq ?? null;
    if (reached === null) break;
    range[query.order === 'asc' ? 'after' : 'before'] = reached;
    await yieldToOthers();
  }
  return { entries, next: reached, lastSeq };
}

/** Whose turn an entry comes from, and in which exchange. */
export function turnOf(entry: Entry): { agent: string; exchange: number } | null {
  if (entry.type === 'message') return { agent: entry.data.envelope.from, exchange: entry.data.envelope.exchange };
  return entry.type === 'message.dropped' || entry.type === 'turn.failed' ? entry.data : null;
}

function matches(entry: Entry, { agent, type, text }: EntryQuery, names: Map<string, string>): boolean {
  if (agent && turnOf(entry)?.agent !== agent) return false;
  if (type && entry.type === 'message' && !type.includes('message') && !type.includes(entry.data.envelope.kind)) {
    return false;
  }
  if (!text) return true;
  const held = `${entry.type} ${wordsShownFor(entry)} ${wordsIn(entry.data, names)}`.toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => held.includes(word.replace(/^\((?=.)|(?<=.)[.,:;)]$/g, '')));
}

/** An agent's id brings its name with it. */
function wordsIn(value: unknown, names: Map<string, string>): string {
  if (typeof value === 'string') return `${value} ${names.get(value) ?? ''}`;
  if (typeof value !== 'object' || value === null) return '';
  return Object.entries(value)
    .map(([key, inner]) => (OPAQUE.has(key) ? '' : wordsIn(inner, names)))
    .join(' ');
}
