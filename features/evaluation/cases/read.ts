import { suggest } from '../../../files/spelling.ts';
import { readText } from '../../../files/text.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Store } from '../../../store/store.ts';
import { StandingLabels } from '../standing.ts';
import { evaluationOf } from '../store/index.ts';
import { CASE_LIMITS, type Case, CaseReader } from './case.ts';
import { rowsOf } from './rows.ts';

/** `ignored` names what the file holds that has no effect, so that a misspelt column does not pass in silence. */
export async function readCaseFile(file: string, criteria: string[]): Promise<{ cases: Case[]; ignored: string[] }> {
  const rows = rowsOf(await readText(file, CASE_LIMITS.fileBytes), file);
  if (rows.length === 0) throw new Refusal('invalid', `${file}: has no cases.`);
  if (rows.length > CASE_LIMITS.cases) {
    throw new Refusal('invalid', `${file}: has more than the limit of ${CASE_LIMITS.cases} cases. Split it.`);
  }
  const reader = new CaseReader(criteria);
  const places = new Map<string, string>();
  const cases = rows.map((row) => {
    const read = reader.read(row);
    const first = places.get(read.id);
    if (first) throw new Refusal('invalid', `${row.place}: the id "${read.id}" is also used at ${first}. Change one.`);
    places.set(read.id, row.place);
    return read;
  });
  return { cases, ignored: [...reader.ignored] };
}

/** With the labels as they stand now. */
export async function readCaseSet(store: Store, name: string): Promise<(Case & { outputId: string })[]> {
  const cases = [];
  for (const { outputId, kept } of await evaluationOf(store).caseSets.read(name)) {
    const { id, ...subject } = kept;
    cases.push({
      id,
      outputId,
      subject,
      labels: new StandingLabels(await evaluationOf(store).labels.ofOutput(outputId)).verdicts(outputId),
    });
  }
  if (cases.length > 0) return cases;
  const names = (await evaluationOf(store).caseSets.list()).map((set) => set.name);
  const advice = names.length > 0 ? suggest(name, names) : 'Add an output to one in the console.';
  throw new Refusal('not-found', `There is no case set "${name}". ${advice}`);
}
