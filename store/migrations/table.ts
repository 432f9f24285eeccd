import type { CreateTableBuilder, Kysely } from 'kysely';

/** `text?` may be null. */
export type Columns = Record<string, 'text' | 'integer' | 'text?'>;

/** Released migrations are written in terms of this, so what it makes of its arguments must never change. */
export function table(
  db: Kysely<unknown>,
  name: string,
  key: Columns,
  rest: Columns,
): CreateTableBuilder<string, string> {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
  for (const [column, type] of Object.entries({ ...key, ...rest })) {
    builder =
      type === 'text?' ? builder.addColumn(column, 'text') : builder.addColumn(column, type, (c) => c.notNull());
  }
  return builder.addPrimaryKeyConstraint(`${name}_key`, Object.keys(key));
}
