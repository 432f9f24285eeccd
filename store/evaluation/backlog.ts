import type { Entry } from '../../protocol/record/entry.ts';
import type { Database } from '../tables.ts';

export interface RoundKey {
  incidentId: string;
  round: number;
}

/** A round joins the backlog in the transaction that ends it, so none can go unjudged without showing. */
export async function awaitJudgeWithin(tx: Database, incidentId: string, entries: Entry[]): Promise<void> {
  for (const { type, round, seq, at } of entries) {
    if (type !== 'round.ended' || round === null) continue;
    await tx
      .insertInto('unjudged_rounds')
      .values({ incident_id: incidentId, round, end_seq: seq, collected: 0, since: at })
      .execute();
  }
}

/** The rounds that have ended and are not yet judged. */
export class Backlog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Those whose outputs are not in the store yet, each with the range of its entries. */
  uncollected(incidentId?: string, round?: number): Promise<(RoundKey & { fromSeq: number | null; toSeq: number })[]> {
    return this.#db
      .selectFrom('unjudged_rounds as r')
      .select(['r.incident_id as incidentId', 'r.round', 'r.end_seq as toSeq'])
      .select((outer) =>
        outer
          .selectFrom('entries')
          .select(({ fn }) => fn.max('seq').as('seq'))
          .whereRef('entries.incident_id', '=', 'r.incident_id')
          .where('type', '=', 'round.started')
          .whereRef('seq', '<', 'r.end_seq')
          .as('fromSeq'),
      )
      .where((where) => where.and({ collected: 0, incident_id: incidentId, round }))
      .orderBy('r.end_seq')
      .execute();
  }

  async markCollected({ incidentId, round }: RoundKey): Promise<void> {
    await this.#db
      .updateTable('unjudged_rounds')
      .set({ collected: 1 })
      .where((where) => where.and({ incident_id: incidentId, round }))
      .execute();
  }

  /** Takes off the rounds in which some judge has assessed every output. */
  async settle(incidentId?: string): Promise<void> {
    await this.#db
      .deleteFrom('unjudged_rounds')
      .where((where) => where.and({ collected: 1, incident_id: incidentId }))
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom('outputs')
              .leftJoin('assessments', 'assessments.output_id', 'outputs.id')
              .select('outputs.id')
              .where('source', '=', 'incidents')
              .whereRef('outputs.incident_id', '=', 'unjudged_rounds.incident_id')
              .whereRef('outputs.round', '=', 'unjudged_rounds.round')
              .where('assessments.output_id', 'is', null),
          ),
        ),
      )
      .execute();
  }

  async size(): Promise<{ rounds: number; since: string | null }> {
    const { rounds, since } = await this.#db
      .selectFrom('unjudged_rounds')
      .select(({ fn }) => [fn.countAll().as('rounds'), fn.min('since').as('since')])
      .executeTakeFirstOrThrow();
    return { rounds: Number(rounds), since };
  }
}
