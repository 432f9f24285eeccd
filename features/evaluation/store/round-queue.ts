import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { Share } from '../../../service/process/archive.ts';
import type { Database, Tables } from '../../../store/tables.ts';
import type { RoundKey } from './backlog.ts';

export interface TakenRound extends RoundKey {
  since: string;
  postAttempt: number;
  /** It is this process's for as long as the store has this time too. */
  heldUntil: string;
}

export type Stage = 'judge' | 'post';

const inMs = (delayMs: number): string => new Date(Date.now() + delayMs).toISOString();

/** The backlog, as workers divide it among themselves. */
export class RoundQueue {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The oldest rounds of this share that are due. No other process takes them for `holdMs`. */
  async take(share: Share, stage: Stage, limit: number, holdMs: number): Promise<TakenRound[]> {
    const [now, heldUntil] = [inMs(0), inMs(holdMs)];
    const atStage = (where: ExpressionBuilder<Tables, 'unjudged_rounds'>): Expression<SqlBool> =>
      where('due_at', '<=', now).and('post_attempt', stage === 'judge' ? '=' : '>', 0);
    const due = await this.#db
      .selectFrom('unjudged_rounds')
      .where(atStage)
      .innerJoin('incidents', 'incidents.id', 'incident_id')
      .select(['incident_id', 'round'])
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
    const taken = await this.#db
      .updateTable('unjudged_rounds')
      .set({ due_at: heldUntil })
      .where((where) => where.or(due.map((key) => where.and(key))))
      .where(atStage)
      .returning(['incident_id as incidentId', 'round', 'since', 'post_attempt as postAttempt'])
      .execute();
    return taken.map((round) => ({ ...round, heldUntil }));
  }

  /** Makes it due after a delay, and moves its `heldUntil` there. False if it has gone, or another process has it. */
  async postpone(taken: TakenRound, delayMs: number, postAttempt = taken.postAttempt): Promise<boolean> {
    const dueAt = inMs(delayMs);
    const { numUpdatedRows } = await this.#db
      .updateTable('unjudged_rounds')
      .set({ due_at: dueAt, post_attempt: postAttempt })
      .where((where) => where.and({ incident_id: taken.incidentId, round: taken.round, due_at: taken.heldUntil }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return false;
    taken.heldUntil = dueAt;
    return true;
  }

  async remove(rounds: RoundKey[]): Promise<void> {
    if (rounds.length === 0) return;
    await this.#db
      .deleteFrom('unjudged_rounds')
      .where((where) => where.or(rounds.map(({ incidentId, round }) => where.and({ incident_id: incidentId, round }))))
      .execute();
  }
}
