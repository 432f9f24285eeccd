import {
  type CompiledQuery,
  Kysely,
  PostgresDialect,
  PostgresQueryCompiler,
  type QueryCompiler,
  type QueryId,
  type RootOperationNode,
} from 'kysely';
import pg from 'pg';
import { migrate } from './migrate.ts';
import type { Database, Tables } from './tables.ts';

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 10_000;
/** A process that freezes in mid-append would otherwise hold its incident's lock for good. */
const IDLE_IN_TRANSACTION_MS = 60_000;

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

class Dialect extends PostgresDialect {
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

/** Kysely migrates under an advisory lock and in one transaction, so any number of processes may start at once. */
export async function openPostgres(url: string): Promise<Database> {
  // Counts and sums come back as numbers, as they do from SQLite.
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'muster',
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
    keepAlive: true,
    types,
  });
  // A lost connection fails the query that uses it, and the pool replaces it. Unheard, the event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  const db = new Kysely<Tables>({ dialect: new Dialect({ pool }) });
  try {
    await pool.query('select 1').catch((cause: NodeJS.ErrnoException) => {
      throw new Error(`The database that MUSTER_DATABASE_URL names cannot be reached: ${cause.message || cause.code}`);
    });
    await migrate(db);
    return db;
  } catch (error) {
    await pool.end();
    throw error;
  }
}
