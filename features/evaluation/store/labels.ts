import type { Database, Tables } from '../../../store/tables.ts';
import { type OutputScope, within } from './outputs.ts';

const ROWS_PER_INSERT = 500;

/** `blind` was given with the judge's verdict hidden, `review` with it in sight, and `file` came with a case. */
export type Label = Omit<Tables['labels'], 'output_id' | 'made_by'> & { outputId: string; by: string };

const COLUMNS = [
  'output_id as outputId',
  'criterion',
  'labels.id',
  'verdict',
  'kind',
  'reason',
  'made_by as by',
  'labels.at',
] as const;

/** People's verdicts. They are only ever added to, and never touch a judge's. Lists are oldest first. */
export class Labels {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(labels: Label[]): Promise<void> {
    const rows = labels.map(({ outputId, by, ...label }) => ({ ...label, output_id: outputId, made_by: by }));
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      await this.#db
        .insertInto('labels')
        .values(rows.slice(start, start + ROWS_PER_INSERT))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  ofOutput(id: string): Promise<Label[]> {
    return this.#db.selectFrom('labels').select(COLUMNS).where('output_id', '=', id).orderBy('at').execute();
  }

  of(scope: OutputScope): Promise<Label[]> {
    return this.#db
      .selectFrom('outputs')
      .where(within(scope))
      .innerJoin('labels', 'output_id', 'outputs.id')
      .select(COLUMNS)
      .orderBy('labels.at')
      .execute();
  }
}

/** The last word on each criterion, by output id. */
export function standingLabels(labels: Label[]): Map<string, Record<string, Label['verdict']>> {
  const standing = new Map<string, Record<string, Label['verdict']>>();
  for (const { outputId, criterion, verdict } of labels)
    standing.set(outputId, { ...standing.get(outputId), [criterion]: verdict });
  return standing;
}
