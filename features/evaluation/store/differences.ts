import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../../store/tables.ts';
import type { VerdictPair } from '../judge/paired-test.ts';
import type { Verdict } from '../score.ts';
import type { ComparisonQuery, RunComparison } from '../shapes.ts';
import { type RunScope, scoresOf } from './tallies.ts';

type Listing = Pick<ComparisonQuery, 'include' | 'criterion' | 'cursor' | 'limit'>;

/** The scores of two runs, side by side. Outputs are paired by name: a case's id, or a turn's place in its incident. */
export class Differences {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async count(before: RunScope, after: RunScope): Promise<VerdictPair[]> {
    const groups = ['criterion', 'before', 'after'] as const;
    const rows = await this.#pairs(before, after)
      .select(groups)
      .select(({ fn }) => fn.countAll().as('count'))
      .groupBy(groups)
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  /** Those with a failure on either side come first, and among them those that both runs have. */
  list(before: RunScope, after: RunScope, listing: Listing): Promise<RunComparison['changes']> {
    const { include, criterion, cursor, limit } = listing;
    return this.#pairs(before, after)
      .selectAll()
      .where((where) => where.and({ criterion }))
      .where('before', include === 'all' ? 'is distinct from' : '!=', ({ ref }) => ref('after'))
      .orderBy(sql`case when 'fail' in ("before", "after") then 0 else 1 end`)
      .orderBy(sql`case when "before" is null or "after" is null then 1 else 0 end`)
      .orderBy('name')
      .orderBy('criterion')
      .limit(limit)
      .offset(cursor)
      .execute();
  }

  /** It groups instead of making a full join, which SQLite would do by comparing every row with every other. */
  #pairs(before: RunScope, after: RunScope) {
    const side = (run: RunScope, number: number) =>
      scoresOf(this.#db, run).select(['id', 'name', 'criterion', 'verdict', 'quote', sql.lit(number).as('side')]);
    const of = <Value>(number: number, column: string): RawBuilder<Value | null> =>
      sql`max(case when side = ${sql.lit(number)} then ${sql.ref(column)} end)`;
    return this.#db.selectFrom(
      this.#db
        .selectFrom(side(before, 1).unionAll(side(after, 2)).as('sides'))
        .select([
          'name',
          'criterion',
          of<Verdict>(1, 'verdict').as('before'),
          of<Verdict>(2, 'verdict').as('after'),
          of<string>(1, 'id').as('beforeId'),
          of<string>(2, 'id').as('afterId'),
          sql<string | null>`coalesce(${of(2, 'quote')}, ${of(1, 'quote')})`.as('quote'),
        ])
        .groupBy(['name', 'criterion'])
        .as('pairs'),
    );
  }
}
