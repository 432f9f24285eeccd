import { sql } from 'kysely';
import type { Entry, EntryType } from '../protocol/record/entry.ts';
import type { Head } from '../protocol/record/head.ts';
import type { Database } from './tables.ts';

/** A failure older than this is no longer being retried: its incident is stuck, not retrying. */
const RETRY_WINDOW_MS = 3_600_000;

interface EntryScan {
  /** Both ends are left out. */
  after: number;
  before: number;
  order: 'asc' | 'desc';
  types?: readonly EntryType[] | undefined;
  limit: number;
}

/** Readings that people need and the protocol does not. */
export class Lookups {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async entries(incidentId: string, { after, before, order, types, limit }: EntryScan): Promise<Entry[]> {
    const rows = await this.#db
      .selectFrom('entries')
      .select('body')
      .where('incident_id', '=', incidentId)
      .where('seq', '>', after)
      .where('seq', '<', before)
      .$if(types !== undefined, (query) => query.where('type', 'in', types ?? []))
      .orderBy('seq', order)
      .limit(limit)
      .execute();
    return rows.map(({ body }) => JSON.parse(body));
  }

  /** The results of evidence with this id, in any incident. */
  async evidence(id: string, limit: number): Promise<{ incidentId: string; entry: Entry }[]> {
    const rows = await this.#db
      .selectFrom('entries')
      .select(['incident_id', 'body'])
      .where('request_id', '=', id)
      .where('type', 'in', ['state.bumped', 'evidence.noted', 'evidence.rejected'])
      .limit(limit)
      .execute();
    return rows.map((row) => ({ incidentId: row.incident_id, entry: JSON.parse(row.body) }));
  }

  /** The incidents in which a step of the exchange under way has failed and has not finished since. */
  async retrying(): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('attempts as a')
      .select(['a.incident_id as id', 'a.round'])
      .select(sql<string>`(select head from incidents where id = a.incident_id and status = 'negotiating')`.as('head'))
      .distinct()
      .where('a.error_class', 'is not', null)
      .where('a.at', '>', new Date(Date.now() - RETRY_WINDOW_MS).toISOString())
      .where(
        sql<boolean>`not exists (select 1 from steps s where (s.incident_id, s.round, s.exchange, s.agent, s.step)
          = (a.incident_id, a.round, a.exchange, a.agent, a.step))`,
      )
      .where(
        sql<boolean>`not exists (select 1 from batches b
          where b.incident_id = a.incident_id and b.id = 'round:' || a.round || ':' || a.exchange)`,
      )
      .execute();
    const isOpen = (head: Head | null, round: number): boolean => head?.openRound === round;
    return rows.filter(({ head, round }) => isOpen(JSON.parse(head), round)).map(({ id }) => id);
  }
}
