import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const statements = [
    table(db, 'sightings', { output_id: 'text', seen_by: 'text' }, { in_sight: 'integer', asked: 'text?' }),
    table(db, 'blind_answers', { output_id: 'text', made_by: 'text', criterion: 'text' }, {}),
    db.schema.alterTable('scores').addColumn('call_key', 'text'),
    db.schema.alterTable('labels').addColumn('case_set', 'text'),
    db.schema.alterTable('cases').addColumn('name', 'text', (column) => column.notNull().defaultTo('')),
  ];
  for (const statement of statements) await statement.execute();

  await sql`insert into blind_answers (output_id, made_by, criterion)
    select distinct l.output_id, l.made_by, s.criterion
    from labels l join scores s on s.output_id = l.output_id where l.kind = 'blind'`.execute(db);
  await sql`update scores set call_key = a.call_key from assessments a
    where a.call_key is not null
      and a.output_id = scores.output_id and a.policy = scores.policy and a.judge = scores.judge`.execute(db);
  await nameCases(db);
}

/** Also moves the labels that were given in a set's runs to the outputs that the set holds. */
async function nameCases(db: Kysely<unknown>): Promise<void> {
  const { rows } = await sql<{ case_set: string; output_id: string; body: string }>`select * from cases`.execute(db);
  for (const { case_set: set, output_id: id, body } of rows) {
    const name: string = JSON.parse(body).id;
    const prefix = `set:${set}@`;
    await sql`update cases set name = ${name} where case_set = ${set} and output_id = ${id}`.execute(db);
    await sql`update labels set output_id = ${id}, case_set = ${set} where kind != 'file' and output_id in (
      select id from outputs where name = ${name} and substr(source, 1, length(${prefix})) = ${prefix})`.execute(db);
  }
}
