import { type Kysely, sql } from 'kysely';
import { dialectOf } from '../dialect.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  let audit = db.schema
    .createTable('audit')
    .addColumn('seq', dialectOf(db) === 'postgres' ? 'serial' : 'integer', (column) => column.primaryKey())
    .addColumn('once', 'text', (column) => column.unique());
  for (const name of ['at', 'action', 'actor', 'subject', 'detail'])
    audit = audit.addColumn(name, 'text', (column) => column.notNull());

  const statements = [
    audit,
    db.schema.createIndex('audit_by_action').on('audit').columns(['action', 'seq']),
    // Earlier tokens get no key, since some may share a name, and all of them go on working.
    db.schema.alterTable('tokens').addColumn('name_key', 'text'),
    db.schema
      .createIndex('tokens_by_name')
      .on('tokens')
      .column('name_key')
      .unique()
      .where(sql.ref('revoked_at'), 'is', null),
  ];
  for (const statement of statements) await statement.execute();
}
