import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { StoreUnavailable } from './outage.ts';

const CONNECTIONS = 10;
/** A call that has taken this long may be slow, or its server may be frozen. A new connection tells which. */
const SUSPECT_AFTER_MS = 1_500;
const PROBE_MS = 3_000;

/**
 * Set in each transaction and not for the session, which PgBouncer shares among its clients. A process that froze in
 * mid-append would otherwise hold its incident's lock for good, and every other would wait for it.
 */
const BEGIN = "begin; set local idle_in_transaction_session_timeout = '15s'; set local lock_timeout = '4s'";

/** By SQLSTATE: lost connections, a lack of disk or memory, a shutdown, a lock that is held, and a read-only standby. */
const OUTAGE_STATES = /^(08|53|57|58|40|55P03|25006|25P03)/;

/** A pool whose calls fail with `StoreUnavailable`, and promptly, when the server is down, frozen or full. */
export class WatchedPool implements PostgresPool {
  readonly #config: pg.PoolConfig;
  readonly #pool: pg.Pool;
  #probe: Promise<boolean> | null = null;

  constructor(url: string) {
    // Counts and sums come back as numbers, as they do from SQLite.
    const types = new pg.TypeOverrides();
    for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
    this.#config = { connectionString: url, application_name: 'muster', keepAlive: true, types };
    this.#pool = new pg.Pool({ ...this.#config, max: CONNECTIONS, connectionTimeoutMillis: 4 * PROBE_MS });
    // A lost connection fails the query that uses it, and the pool replaces it. Unheard, the event would end the process.
    this.#pool.on('error', () => {});
    this.#pool.on('connect', (client) => client.on('error', () => {}));
  }

  async connect(): Promise<PostgresPoolClient> {
    const connecting = this.#pool.connect();
    const client = await this.#watch(connecting).catch((error: unknown) => {
      connecting.then(
        (late) => late.release(),
        () => {},
      );
      throw error instanceof StoreUnavailable ? error : new StoreUnavailable(wordsOf(error));
    });
    let broken: StoreUnavailable | undefined;
    const query = async (text: string, parameters: unknown[]): Promise<unknown> => {
      // The server ends the transaction when the connection is dropped, and Kysely must not hide the cause.
      if (broken && text === 'rollback') return { command: 'ROLLBACK' };
      try {
        const result = await this.#watch(text === 'begin' ? client.query(BEGIN) : client.query(text, parameters));
        return Array.isArray(result) ? result[0] : result;
      } catch (error) {
        if (error instanceof pg.DatabaseError && !OUTAGE_STATES.test(error.code ?? '')) throw error;
        broken = error instanceof StoreUnavailable ? error : new StoreUnavailable(wordsOf(error));
        throw broken;
      }
    };
    return { query, release: () => client.release(broken) } as PostgresPoolClient;
  }

  end(): Promise<void> {
    return this.#watch(this.#pool.end()).catch(() => {});
  }

  #watch<Result>(call: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setInterval(async () => {
        if (await this.#answers()) return;
        clearInterval(timer);
        reject(new StoreUnavailable('it does not answer'));
      }, SUSPECT_AFTER_MS);
      call.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }

  #answers(): Promise<boolean> {
    this.#probe ??= this.#tryConnection().finally(() => {
      this.#probe = null;
    });
    return this.#probe;
  }

  async #tryConnection(): Promise<boolean> {
    const client = new pg.Client({ ...this.#config, connectionTimeoutMillis: PROBE_MS, query_timeout: PROBE_MS });
    client.on('error', () => {});
    try {
      await client.connect();
      await client.query('select 1');
      return true;
    } catch (error) {
      // A refusal, such as "too many connections", is an answer.
      return error instanceof pg.DatabaseError;
    } finally {
      client.end().catch(() => {});
    }
  }
}

function wordsOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || String(code);
}
