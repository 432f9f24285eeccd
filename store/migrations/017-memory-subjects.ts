import { type Kysely, sql } from 'kysely';
import { dialectOf } from '../dialect.ts';

/** People search an index of their own, since what a decision was about may hold what no agent is to know. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table memories add column about text not null default ''`.execute(db);
  for (const statement of dialectOf(db) === 'sqlite' ? SQLITE_WORDS : POSTGRES_WORDS) await statement.execute(db);
  // Without its cursors, the follower words each memory anew from the records.
  await sql`delete from cursors where follower = 'memory'`.execute(db);
}

const SQLITE_WORDS = [
  sql`create virtual table memory_all_words using fts5(text, about, content='memories', content_rowid='id', tokenize='porter unicode61')`,
  sql`insert into memory_all_words (memory_all_words) values ('rebuild')`,
  sql`create trigger memory_all_added after insert on memories begin
    insert into memory_all_words (rowid, text, about) values (new.id, new.text, new.about); end`,
  sql`create trigger memory_all_removed after delete on memories begin
    insert into memory_all_words (memory_all_words, rowid, text, about) values ('delete', old.id, old.text, old.about); end`,
];

const POSTGRES_WORDS = [
  sql`alter table memories add column all_words tsvector generated always as (to_tsvector('english', text || ' ' || about)) stored`,
  sql`create index memory_all_words on memories using gin (all_words)`,
];
