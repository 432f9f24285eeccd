import type { Archive } from '../../service/process/archive.ts';
import type { Eraser } from '../../store/erasures.ts';

const KEYS_PER_DELETE = 500;

/** A case set keeps its copy of an output, and the labels that are that case's right answer. */
export const eraseVerdicts: Eraser = async (tx, incidentId) => {
  const outputs = tx.selectFrom('outputs').select('id').where('incident_id', '=', incidentId);
  for (const table of ['scores', 'assessments', 'sightings', 'blind_answers'] as const)
    await tx.deleteFrom(table).where('output_id', 'in', outputs).execute();
  await tx
    .deleteFrom('labels')
    .where('output_id', 'in', outputs)
    .where('output_id', 'not in', tx.selectFrom('cases').select('output_id'))
    .execute();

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
