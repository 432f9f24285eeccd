import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Memory } from '../protocol/recall.ts';
import { audit } from './audit.ts';
import { dialectOf } from './dialect.ts';
import { StoreUnavailable } from './outage.ts';
import type { Database, Tables } from './tables.ts';

/** Work that was under way may still store a span or a step for this long. */
const LATE_WRITES_MS = 120_000;
const CHECKPOINT_TRIES = 100;
const CHECKPOINT_PAUSE_MS = 100;

export interface Erasure {
  id: string;
  at: string;
  by: string;
}

/** Removes what a feature keeps of an incident in rows that do not name it. It runs before those that do are removed. */
export type Eraser = (tx: Database, incidentId: string) => Promise<void>;

/** An erased incident leaves its id, which is never used again, and who erased it when. */
export class Erasures {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async find(id: string): Promise<Erasure | undefined> {
    return this.#notes().where('id', '=', id).executeTakeFirst();
  }

  /** Those that have yet to get their last pass, which is due at `sweepAt`. */
  unswept(): Promise<(Erasure & { sweepAt: string })[]> {
    return this.#notes()
      .select('sweep_at as sweepAt')
      .where('sweep_at', 'is not', null)
      .$narrowType<{ sweepAt: string }>()
      .execute();
  }

  async sweepAgain(id: string): Promise<void> {
    await this.#db.updateTable('erasures').set({ sweep_at: new Date().toISOString() }).where('id', '=', id).execute();
  }

  /** Unless another pass has been asked for meanwhile. */
  async noteSwept({ id, sweepAt }: { id: string; sweepAt: string }): Promise<void> {
    await this.#db
      .updateTable('erasures')
      .set({ sweep_at: null })
      .where((where) => where.and({ id, sweep_at: sweepAt }))
      .execute();
  }

  async forksOf(id: string): Promise<Erasure[]> {
    return this.#notes().where('forked_from', '=', id).execute();
  }

  /** The other incidents whose agents were reminded of this one, and so have some of it in their prompts. */
  async recalledBy(id: string): Promise<string[]> {
    const others = (await recallsOf(this.#db, id)).map(({ incident_id }) => incident_id);
    return [...new Set(others)].filter((other) => other !== id);
  }

  async hasRows(id: string): Promise<boolean> {
    for (const name of await tablesNamingIncidents(this.#db)) {
      const { rows } = await sql`select 1 as found from ${sql.table(name)} where incident_id = ${id} limit 1`.execute(
        this.#db,
      );
      if (rows.length > 0) return true;
    }
    return false;
  }

  /** All in one transaction. Doing it again removes what has been written since, and keeps the first note. */
  async erase({ id, by }: Omit<Erasure, 'at'>, erasers: Eraser[]): Promise<void> {
    // Asking the database means that a table which is added later cannot be forgotten.
    const tables = await tablesNamingIncidents(this.#db);
    await this.#db.transaction().execute(async (tx) => {
      await tx
        .insertInto('erasures')
        .values({
          ...{ id, at: new Date().toISOString(), erased_by: by },
          sweep_at: new Date(Date.now() + LATE_WRITES_MS).toISOString(),
          forked_from: tx.selectFrom('incidents').select('forked_from').where('id', '=', id),
        })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      await audit(tx, { action: 'erased', by, subject: id, once: id });
      // Every append locks this row first, so none can slip in behind.
      await tx.updateTable('incidents').set({ name: '' }).where('id', '=', id).execute();
      for (const eraser of erasers) await eraser(tx, id);
      for (const { body, ...turn } of await recallsOf(tx, id)) {
        const others = (JSON.parse(body) as Memory[]).filter(({ incidentId }) => incidentId !== id);
        await tx
          .updateTable('recalls')
          .set({ body: JSON.stringify(others) })
          .where((where) => where.and(turn))
          .execute();
      }
      for (const name of tables) await sql`delete from ${sql.table(name)} where incident_id = ${id}`.execute(tx);
      await tx.deleteFrom('incidents').where('id', '=', id).execute();
    });
  }

  /** Deleted rows stay in a database's files until they are written anew. That holds up other work on each table meanwhile. */
  async scrub(): Promise<void> {
    if (dialectOf(this.#db) === 'postgres') {
      const own = await sql<{
        name: string;
      }>`select tablename as name from pg_tables where schemaname = current_schema()`.execute(this.#db);
      for (const { name } of own.rows) await sql`vacuum (full, analyze) ${sql.table(name)}`.execute(this.#db);
      await forgetSamples(this.#db);
      return;
    }
    await sql`vacuum`.execute(this.#db);
    for (let tries = 1; tries <= CHECKPOINT_TRIES; tries++) {
      const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(this.#db);
      if (rows[0]?.busy === 0) return;
      await sleep(CHECKPOINT_PAUSE_MS);
    }
    throw new StoreUnavailable('another process is reading it, so its log could not be emptied');
  }

  #notes() {
    return this.#db.selectFrom('erasures').select(['id', 'at', 'erased_by as by']);
  }
}

/**
 * PostgreSQL's planner keeps samples of each column's values. Analysing replaces them, unless the table is empty, so such
 * a table is lent a blank row that nobody else sees. Replaced samples stay in the catalogue's file until that is rewritten.
 */
async function forgetSamples(db: Database): Promise<void> {
  const { rows: emptied } = await sql<{ name: string; columns: string[] }>`
    select c.relname as name, array_agg(a.attname::text) as columns
    from pg_class c join pg_attribute a on a.attrelid = c.oid
    where c.relnamespace = current_schema()::regnamespace and c.relkind = 'r' and c.reltuples = 0
      and a.attnum > 0 and a.attnotnull and not a.atthasdef and a.attidentity = ''
      and c.relname in (select tablename from pg_stats where schemaname = current_schema())
    group by c.relname`.execute(db);
  for (const { name, columns } of emptied) {
    const [table, blanks] = [sql.table(name), columns.map(() => sql.lit('0'))];
    await db.transaction().execute(async (tx) => {
      const { rows } = await sql<{ ctid: string }>`
        insert into ${table} (${sql.join(columns.map((column) => sql.ref(column)))}) values (${sql.join(blanks)}) returning ctid`.execute(
        tx,
      );
      await sql`analyze ${table}`.execute(tx);
      await sql`delete from ${table} where ctid = ${rows[0]?.ctid}`.execute(tx);
    });
  }
  await sql`vacuum full pg_catalog.pg_statistic`.execute(db);
}

/** An id may hold "_", which matches any letter, so the rows are checked again. */
async function recallsOf(db: Database, id: string): Promise<Tables['recalls'][]> {
  const mark = `"incidentId":${JSON.stringify(id)}`;
  const rows = await db.selectFrom('recalls').selectAll().where('body', 'like', `%${mark}%`).execute();
  return rows.filter(({ body }) => body.includes(mark));
}

async function tablesNamingIncidents(db: Database): Promise<string[]> {
  const query =
    dialectOf(db) === 'postgres'
      ? sql<{
          name: string;
        }>`select table_name as name from information_schema.columns where table_schema = current_schema() and column_name = 'incident_id'`
      : sql<{
          name: string;
        }>`select t.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' and c.name = 'incident_id'`;
  return (await query.execute(db)).rows.map(({ name }) => name);
}
