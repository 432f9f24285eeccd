import type { IncidentSetup } from '../../../protocol/reducers/incident/state.ts';
import type { Cursors, Follower } from '../../../store/followers.ts';
import type { Database } from '../../../store/tables.ts';

export interface RoundKey {
  incidentId: string;
  round: number;
}

/** Every round that ends joins the backlog, so none can go unjudged without showing. */
export const backlogFollower: Follower<void> = {
  name: 'backlog',
  types: ['round.ended'],
  async follow(tx, { incident, entries }) {
    if (entries.length === 0) return;
    const { setup } = await tx
      .selectFrom('incidents')
      .select('setup')
      .where('id', '=', incident.id)
      .executeTakeFirstOrThrow();
    const isJudged = (JSON.parse(setup) as IncidentSetup).afterRound?.evaluation !== undefined;
    const rows = entries.map(({ round, seq, at }) => ({
      incident_id: incident.id,
      round: round ?? 0,
      end_seq: seq,
      collected: 0,
      since: at,
      due_at: isJudged ? at : null,
      post_attempt: 0,
    }));
    await tx.insertInto('unjudged_rounds').values(rows).execute();
  },
  forget: (tx) => tx.deleteFrom('unjudged_rounds').execute(),
};

/** The rounds that have ended and are not yet judged. */
export class Backlog {
  readonly #db: Database;
  readonly #cursors: Cursors;

  constructor(db: Database, cursors: Cursors) {
    this.#db = db;
    this.#cursors = cursors;
  }

  /** Those whose outputs are not in the store yet, each with the range of its entries. */
  async uncollected(
    incidentId?: string,
    round?: number,
  ): Promise<(RoundKey & { fromSeq: number | null; toSeq: number })[]> {
    await this.#cursors.catchUp(backlogFollower, incidentId);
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

  /** Of the rounds that wait for a worker. Those of an incident that was started with the judge off wait for `muster eval`. */
  async size(): Promise<{ rounds: number; since: string | null }> {
    await this.#cursors.catchUp(backlogFollower);
    const { rounds, since } = await this.#db
      .selectFrom('unjudged_rounds')
      .select(({ fn }) => [fn.countAll().as('rounds'), fn.min('since').as('since')])
      .where('post_attempt', '=', 0)
      .where('due_at', 'is not', null)
      .executeTakeFirstOrThrow();
    return { rounds: Number(rounds), since };
  }
}
