import { sql } from 'kysely';
import type { Archive } from '../../service/process/archive.ts';
import type { Eraser } from '../../store/erasures.ts';

const KEYS_PER_DELETE = 500;

/** A case set keeps its copy of an output, what its runs made of that copy, and the labels that are the case's right answer. */
export const eraseVerdicts: Eraser = async (tx, incidentId) => {
  const prefix = `${incidentId}/`;
  await tx
    .deleteFrom('outputs')
    .where(({ eb, and, or, not, exists, selectFrom }) =>
      or([
        eb('incident_id', '=', incidentId),
        and([
          eb('source', 'like', 'set:%'),
          eb(sql`substr(name, 1, ${sql.lit(prefix.length)})`, '=', prefix),
          not(exists(selectFrom('cases').select('cases.name').whereRef('cases.name', '=', 'outputs.name'))),
        ]),
      ]),
    )
    .execute();
  // This also takes a verdict that came in after its output had gone.
  for (const table of ['scores', 'assessments', 'sightings', 'blind_answers', 'labels']) {
    const own = sql.ref(`${table}.output_id`);
    const isKept = table === 'labels' ? sql`exists (select 1 from cases where cases.output_id = ${own})` : sql`1 = 0`;
    await sql`delete from ${sql.table(table)} where not exists (select 1 from outputs where outputs.id = ${own}) and not (${isKept})`.execute(
      tx,
    );
  }

  // A paid call holds a whole prompt, and does not say whose. So only those behind a verdict that is left are kept.
  const used = await tx
    .selectFrom('assessments')
    .select('call_key')
    .union(tx.selectFrom('scores').select('call_key'))
    .execute();
  const questionOf = (key: string | null): string | undefined => key?.split('/')[0];
  const questions = new Set(used.map(({ call_key }) => questionOf(call_key)));
  const loose = (await tx.selectFrom('paid_calls').select('key').execute()).flatMap(({ key }) =>
    questions.has(questionOf(key)) ? [] : key,
  );
  for (let start = 0; start < loose.length; start += KEYS_PER_DELETE)
    await tx
      .deleteFrom('paid_calls')
      .where('key', 'in', loose.slice(start, start + KEYS_PER_DELETE))
      .execute();
};

/** A case's name starts with its incident's id, so it is found even once that has been erased. */
export async function caseSetsHolding({ store }: Archive, incidentId: string): Promise<string[]> {
  const cases = await store.db
    .selectFrom('cases')
    .select(['case_set', 'name'])
    .where('name', 'like', `${incidentId}/%`)
    .execute();
  const sets = new Set(cases.flatMap(({ case_set, name }) => (name.startsWith(`${incidentId}/`) ? case_set : [])));
  return [...sets].map((set) => `the case set "${set}"`);
}
