import { sql } from 'kysely';
import { dialectOf } from '../../store/dialect.ts';
import type { Database } from '../../store/tables.ts';
import { type MemoryRow, type MemoryScope, memoriesIn } from './rows.ts';

const MAX_WORDS = 48;

/** Those that have any of the words, or another form of one, best first by the database's own ranking. */
export async function matchWords(db: Database, text: string, scope: MemoryScope, limit: number): Promise<MemoryRow[]> {
  // Only letters, their marks and digits reach the database, so nothing typed can be taken for its query language.
  const typed = [...new Set(text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu))].slice(0, MAX_WORDS);
  // An accent may be stored as part of its letter or as a mark after it.
  const words = [...new Set(typed.flatMap((word) => [word, word.normalize('NFC'), word.normalize('NFD')]))];
  if (words.length === 0) return [];
  const rows = memoriesIn(db, scope).limit(limit);
  if (dialectOf(db) === 'postgres') {
    const query = sql`to_tsquery('english', ${words.join(' | ')})`;
    const column = sql.ref(scope.withSubjects ? 'all_words' : 'words');
    return rows
      .where(sql<boolean>`${column} @@ ${query}`)
      .orderBy(sql`ts_rank(${column}, ${query})`, 'desc')
      .orderBy('id', 'desc')
      .execute();
  }
  const query = words.map((word) => `"${word}"`).join(' OR ');
  const index = sql.ref(scope.withSubjects ? 'memory_all_words' : 'memory_words');
  const matches = sql<{ match_id: number; rank: number }>`
    (select rowid as match_id, rank from ${index} where ${index} match ${query})`.as('matches');
  return rows.innerJoin(matches, 'match_id', 'id').orderBy('rank').orderBy('id', 'desc').execute();
}
