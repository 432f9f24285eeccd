import type { Database, Tables } from '../../../store/tables.ts';
import { setOfSource } from './case-sets.ts';
import { type OutputScope, within } from './outputs.ts';

const ROWS_PER_INSERT = 500;

/** `blind` was given with the judge's verdict hidden, `review` with it in sight, and `file` came with a case. */
export type Label = Omit<Tables['labels'], 'output_id' | 'made_by' | 'case_set'> & { outputId: string; by: string };

const COLUMNS = ['criterion', 'labels.id', 'verdict', 'kind', 'reason', 'labels.made_by as by', 'labels.at'] as const;

/** A file's labels are older than its verdicts. Those that a set's run copied may have been given in any way. */
export function isBlind({ kind, by }: Label): boolean {
  return kind === 'blind' || (kind === 'file' && !by.startsWith('set:'));
}

/** People's verdicts. They are only ever added to, and never touch a judge's. Lists are oldest first. */
export class Labels {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** `caseSet` names the set in whose run they were given. */
  async add(labels: Label[], caseSet: string | null = null): Promise<void> {
    const rows = labels.map(({ outputId, by, ...label }) => ({
      ...label,
      output_id: outputId,
      made_by: by,
      case_set: caseSet,
    }));
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      await this.#db
        .insertInto('labels')
        .values(rows.slice(start, start + ROWS_PER_INSERT))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  ofOutput(id: string): Promise<Label[]> {
    return this.#db
      .selectFrom('labels')
      .select(['output_id as outputId', ...COLUMNS])
      .where('output_id', '=', id)
      .orderBy('at')
      .execute();
  }

  /** A case in a set's run has the labels of the output that the set holds, or its own once it has left the set. */
  of(scope: OutputScope): Promise<Label[]> {
    const set = setOfSource(scope.source);
    const outputs = this.#db.selectFrom('outputs').where(within(scope));
    if (set !== null) {
      return outputs
        .leftJoin('cases', (join) => join.on('cases.case_set', '=', set).onRef('cases.name', '=', 'outputs.name'))
        .innerJoin('labels', (join) =>
          join.on((on) => on('labels.output_id', '=', on.fn.coalesce('cases.output_id', 'outputs.id'))),
        )
        .select(['outputs.id as outputId', ...COLUMNS])
        .orderBy('labels.at')
        .execute();
    }
    return (
      outputs
        .innerJoin('labels', 'output_id', 'outputs.id')
        // A set's cases were picked by hand, so a sample of them is no random sample of the run that they came from.
        .where((where) => where.or([where('kind', '!=', 'blind'), where('case_set', 'is', null)]))
        .select(['outputs.id as outputId', ...COLUMNS])
        .orderBy('labels.at')
        .execute()
    );
  }
}
