import { type CreateTableBuilder, type Kysely, sql } from 'kysely';
import { dialectOf } from '../dialect.ts';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const isSqlite = dialectOf(db) === 'sqlite';
  let memories: CreateTableBuilder<string, string> = db.schema
    .createTable('memories')
    .addColumn('id', isSqlite ? 'integer' : 'bigserial', (column) => column.primaryKey())
    .addColumn('seq', 'integer', (column) => column.notNull());
  for (const name of ['incident_id', 'domain', 'at', 'kind', 'topic', 'text', 'text_hash']) {
    memories = memories.addColumn(name, 'text', (column) => column.notNull());
  }
  await memories.addUniqueConstraint('memories_entry', ['incident_id', 'seq']).execute();
  for (const statement of isSqlite ? SQLITE_WORDS : POSTGRES_WORDS) await statement.execute(db);

  await table(db, 'embeddings', { model: 'text', text_hash: 'text' }, { vector: 'text' }).execute();
  const turn = { incident_id: 'text', round: 'integer', exchange: 'integer', agent: 'text' } as const;
  await table(db, 'recalls', turn, { body: 'text' }).execute();
}

const SQLITE_WORDS = [
  sql`create virtual table memory_words using fts5(text, content='memories', content_rowid='id', tokenize='porter unicode61')`,
  sql`create trigger memory_added after insert on memories begin
    insert into memory_words (rowid, text) values (new.id, new.text); end`,
  sql`create trigger memory_removed after delete on memories begin
    insert into memory_words (memory_words, rowid, text) values ('delete', old.id, old.text); end`,
];

const POSTGRES_WORDS = [
  sql`alter table memories add column words tsvector generated always as (to_tsvector('english', text)) stored`,
  sql`create index memory_words on memories using gin (words)`,
];
