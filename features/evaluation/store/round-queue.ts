import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { Share } from '../../../service/process/archive.ts';
import type { Database, Tables } from '../../../store/tables.ts';
import type { RoundKey } from './backlog.ts';

export type TakenRound = RoundKey & { failedPosts: number };

const inMs = (delayMs: number): string => new Date(Date.now() + delayMs).toISOString();

/** The backlog, as workers divide it among themselves. */
export class RoundQueue {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The oldest rounds of this share that are due. No other process takes them for `holdMs`. */
  async take(share: Share, limit: number, holdMs: number): Promise<TakenRound[]> {
    const now = inMs(0);
    const due = await this.#db
      .selectFrom('unjudged_rounds')
      .innerJoin('incidents', 'incidents.id', 'incident_id')
      .select(['incident_id as incidentId', 'round'])
      .where('due_at', '<=', now)
      .where((where) => where.and({ incident_id: share.only }))
      .where('domain', 'in', share.domains)
      .$if(share.otherHomes.length > 0, (query) =>
        query.where((where) => where('home', 'is', null).or('home', 'not in', share.otherHomes)),
      )
      .$if(share.otherIncidents.length > 0, (query) => query.where('incident_id', 'not in', share.otherIncidents))
      .orderBy('due_at')
      .limit(limit)
      .execute();
    if (due.length === 0) return [];
    return this.#db
      .updateTable('unjudged_rounds')
      .set({ due_at: inMs(holdMs) })
      .where(among(due))
      .where('due_at', '<=', now)
      .returning(['incident_id as incidentId', 'round', 'failed_posts as failedPosts'])
      .execute();
  }

  async postpone(rounds: RoundKey[], delayMs: number, failedPosts?: number): Promise<void> {
    if (rounds.length === 0) return;
    await this.#db
      .updateTable('unjudged_rounds')
      .set({ due_at: inMs(delayMs), failed_posts: failedPosts })
      .where(among(rounds))
      .execute();
  }

  async remove(rounds: RoundKey[]): Promise<void> {
    if (rounds.length > 0) await this.#db.deleteFrom('unjudged_rounds').where(among(rounds)).execute();
  }
}

function among(rounds: RoundKey[]): (where: ExpressionBuilder<Tables, 'unjudged_rounds'>) => Expression<SqlBool> {
  return (where) => where.or(rounds.map(({ incidentId, round }) => where.and({ incident_id: incidentId, round })));
}
