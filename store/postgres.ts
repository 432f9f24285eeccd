import {
  type CompiledQuery,
  type DialectAdapter,
  Kysely,
  PostgresAdapter,
  PostgresDialect,
  PostgresQueryCompiler,
  type QueryCompiler,
  type QueryId,
  type RootOperationNode,
  sql,
} from 'kysely';
import pg from 'pg';
import { migrate } from './migrate.ts';
import { StoreUnavailable } from './outage.ts';
import { WatchedPool } from './postgres-pool.ts';
import type { Database, Tables } from './tables.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** Any number that nothing else on the server locks. */
const MIGRATION_LOCK = 6_878_377;

/** PostgreSQL refuses a NUL in text, which users and agents can send. JSON bodies have it escaped, and keep it. */
class NulSafeCompiler extends PostgresQueryCompiler {
  override compileQuery(node: RootOperationNode, queryId: QueryId): CompiledQuery {
    const query = super.compileQuery(node, queryId);
    const parameters = query.parameters.map((value) =>
      typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value,
    );
    return { ...query, parameters };
  }
}

/** Kysely's own lock belongs to a session, and behind PgBouncer it would leak and block the next start. */
class Adapter extends PostgresAdapter {
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

class Dialect extends PostgresDialect {
  override createAdapter(): DialectAdapter {
    return new Adapter();
  }

  override createQueryCompiler(): QueryCompiler {
    return new NulSafeCompiler();
  }
}

/** The server's version, with nothing changed. */
export async function probePostgres(url: string): Promise<string> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  await client.connect();
  const { rows } = await client.query('show server_version').finally(() => client.end());
  return rows[0].server_version;
}

/** It migrates under a lock and in one transaction, so any number of processes may start at once. */
export async function openPostgres(url: string): Promise<Database> {
  const db = new Kysely<Tables>({ dialect: new Dialect({ pool: new WatchedPool(url) }) });
  try {
    await sql`select 1`.execute(db).catch((cause: Error) => {
      throw new Error(
        `The database that MUSTER_DATABASE_URL names cannot be reached: ${cause instanceof StoreUnavailable ? cause.why : cause.message}`,
      );
    });
    await db.connection().execute(async (connection) => {
      await sql`begin`.execute(connection);
      try {
        await sql`set local lock_timeout = 0`.execute(connection);
        await sql`select pg_advisory_xact_lock(${sql.lit(MIGRATION_LOCK)})`.execute(connection);
        await migrate(connection);
        await sql`commit`.execute(connection);
      } catch (error) {
        await sql`rollback`.execute(connection);
        throw error;
      }
    });
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
