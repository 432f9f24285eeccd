import type { Kysely } from 'kysely';
import { type Columns, table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const grader: Columns = { policy: 'text', judge: 'text' };
  const assessed: Columns = { output_id: 'text', ...grader };
  const made: Columns = { made_by: 'text', at: 'text' };
  const statements = [
    table(
      db,
      'unjudged_rounds',
      { incident_id: 'text', round: 'integer' },
      { end_seq: 'integer', collected: 'integer', since: 'text' },
    ),
    table(
      db,
      'outputs',
      { id: 'text' },
      {
        source: 'text',
        name: 'text',
        position: 'integer',
        incident_id: 'text?',
        round: 'integer',
        agent: 'text?',
        model: 'text?',
        prompt: 'text?',
        at: 'text',
        body: 'text',
      },
    ),
    db.schema.createIndex('outputs_by_source').on('outputs').columns(['source', 'incident_id', 'round']),
    db.schema.createIndex('outputs_by_name').on('outputs').column('name'),
    table(db, 'evaluation_runs', { source: 'text', ...grader }, { criteria: 'text', at: 'text' }),
    table(db, 'assessments', assessed, { state: 'text', call_key: 'text?', at: 'text' }),
    table(
      db,
      'scores',
      { ...assessed, criterion: 'text' },
      { span_id: 'text?', verdict: 'text', quote: 'text?', explanation: 'text' },
    ),
    table(db, 'paid_calls', { key: 'text' }, { body: 'text' }),
    table(
      db,
      'labels',
      { output_id: 'text', criterion: 'text', id: 'text' },
      { verdict: 'text', kind: 'text', reason: 'text', ...made },
    ),
    table(db, 'cases', { case_set: 'text', output_id: 'text' }, { body: 'text', ...made }),
  ];
  for (const statement of statements) await statement.execute();
}
