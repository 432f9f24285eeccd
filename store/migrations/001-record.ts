import type { Kysely } from 'kysely';
import { type Columns, table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const incident: Columns = { incident_id: 'text' };
  const turn: Columns = { ...incident, round: 'integer', exchange: 'integer', agent: 'text' };
  const body: Columns = { body: 'text' };
  const usage: Columns = { model_calls: 'integer', input_tokens: 'integer', output_tokens: 'integer' };
  const statements = [
    table(db, 'secrets', { name: 'text' }, { value: 'text' }),
    table(
      db,
      'incidents',
      { id: 'text' },
      {
        domain: 'text',
        name: 'text',
        status: 'text',
        fingerprint: 'text',
        brief: 'text',
        seq: 'integer',
        hash: 'text?',
        head: 'text',
        opened_at: 'text',
        updated_at: 'text',
      },
    ),
    table(db, 'entries', { ...incident, seq: 'integer' }, { type: 'text', request_id: 'text?', ...body }),
    db.schema.createIndex('entries_by_type').on('entries').columns(['incident_id', 'type', 'seq']),
    db.schema.createIndex('entries_by_request').on('entries').columns(['request_id', 'incident_id']),
    table(db, 'batches', { ...incident, id: 'text' }, { first_seq: 'integer', last_seq: 'integer' }),
    table(db, 'content', { ...incident, ref: 'text' }, body),
    table(db, 'requests', { ...incident, id: 'text' }, { hash: 'text', ...body }),
    table(db, 'snapshots', { ...incident, seq: 'integer' }, body),
    table(db, 'steps', { ...turn, step: 'integer' }, { active_ms: 'integer', ...usage, ...body }),
    table(
      db,
      'attempts',
      { ...turn, step: 'integer', attempt: 'integer' },
      {
        at: 'text',
        active_ms: 'integer',
        error_class: 'text?',
        detail: 'text',
        model: 'text?',
        prompt_hash: 'text?',
        trace_id: 'text?',
        span_id: 'text?',
        ...usage,
        cache_read_tokens: 'integer',
        cache_write_tokens: 'integer',
        prompt: 'text?',
        reply: 'text?',
      },
    ),
    table(db, 'late_messages', turn, body),
  ];
  for (const statement of statements) await statement.execute();
}
