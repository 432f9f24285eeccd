import { type Expression, type ExpressionBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { Step } from '../protocol/step.ts';
import type { Database, Tables } from './tables.ts';

// The rows stay, since the usage totals are summed from their other columns.
const EMPTIED_ATTEMPT = { prompt: null, reply: null, detail: '' };
const EMPTIED_STEP = JSON.stringify({ outcome: 'continue', transcript: [] } satisfies Step);

export interface Pruned {
  spans: number;
  steps: number;
  attempts: number;
}

type Prunable = 'spans' | 'steps' | 'attempts';
type Condition<Table extends Prunable> = (where: ExpressionBuilder<Tables, Table>) => Expression<SqlBool>;

/** Removes spans, transcripts and stored forecasts. It touches no table of the record. With `dryRun` it only counts. */
export class Pruning {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async closedBefore(cutoff: Date): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('incidents')
      .select('id')
      .where('status', '=', 'closed')
      .where('updated_at', '<', cutoff.toISOString())
      .execute();
    return rows.map(({ id }) => id);
  }

  /** Spares the rounds that something holds. */
  async ofIncident(incidentId: string, dryRun: boolean): Promise<Pruned> {
    const held = this.#db.selectFrom('held_rounds').select('round').where('incident_id', '=', incidentId);
    const spans: Condition<'spans'> = (where) =>
      where('incident_id', '=', incidentId).and(where('round', 'is', null).or('round', 'not in', held));
    const steps: Condition<'steps'> = (where) =>
      where('incident_id', '=', incidentId).and('round', 'not in', held).and('body', '!=', EMPTIED_STEP);
    const attempts: Condition<'attempts'> = (where) =>
      where('incident_id', '=', incidentId)
        .and('round', 'not in', held)
        .and(where('prompt', 'is not', null).or('detail', '!=', ''));

    const found = {
      spans: await this.#removeSpans(spans, dryRun),
      steps: await count(this.#db.selectFrom('steps').where(steps)),
      attempts: await count(this.#db.selectFrom('attempts').where(attempts)),
    };
    if (dryRun) return found;
    await this.#db.deleteFrom('forecasts').where('incident_id', '=', incidentId).execute();
    if (found.steps > 0) await this.#db.updateTable('steps').set({ body: EMPTIED_STEP }).where(steps).execute();
    if (found.attempts > 0) await this.#db.updateTable('attempts').set(EMPTIED_ATTEMPT).where(attempts).execute();
    return found;
  }

  /** The spans that belong to no incident. */
  looseSpansBefore(cutoff: Date, dryRun: boolean): Promise<number> {
    return this.#removeSpans(
      (where) => where('incident_id', 'is', null).and('start_ms', '<', cutoff.getTime()),
      dryRun,
    );
  }

  async #removeSpans(condition: Condition<'spans'>, dryRun: boolean): Promise<number> {
    const found = await count(this.#db.selectFrom('spans').where(condition));
    if (found > 0 && !dryRun) await this.#db.deleteFrom('spans').where(condition).execute();
    return found;
  }
}

async function count<Table extends Prunable>(rows: SelectQueryBuilder<Tables, Table, object>): Promise<number> {
  const { found } = await rows
    .select(sql`count(*)`.as('found'))
    .$castTo<{ found: unknown }>()
    .executeTakeFirstOrThrow();
  return Number(found);
}
