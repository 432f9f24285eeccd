import { z } from 'zod';
import { isRecord } from '../../../files/shape.ts';
import { spelling } from '../../../files/spelling.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { OUTPUT_KINDS } from '../judge/policy.ts';
import type { Subject } from '../score.ts';

export const CASE_LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  cases: 50_000,
  idLength: 200,
  outputLength: 100_000,
  contextLength: 1_000_000,
  reports: 100,
  reportLength: 2_000,
} as const;

export interface Case {
  id: string;
  subject: Subject;
  labels: Record<string, 'pass' | 'fail'>;
  /** The criteria whose label was given with a verdict in sight, if there are any. */
  reviewed?: string[];
}

/** One case as a file has it. `place` is "file:line". */
export interface Row {
  place: string;
  fields: [name: string, value: unknown][];
}

const FIELDS = ['id', 'context', 'output', 'unverified', 'labels', 'reviewed', 'kind'];

function text(maxLength: number): z.ZodType<string> {
  return z
    .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') })
    .max(maxLength, `is over the limit of ${maxLength} characters`)
    .transform((given) => given.replace(/\r\n?/g, '\n').trim());
}

const lowered = (value: unknown): unknown =>
  typeof value === 'string' ? value.normalize('NFKC').trim().toLowerCase() : value;
const isBlank = (value: unknown): boolean => value === undefined || value === null || lowered(value) === '';

const caseSchema = z.object({
  id: z.preprocess(
    (id) => (typeof id === 'number' ? String(id) : id),
    text(CASE_LIMITS.idLength).refine((id) => id !== '', 'is empty'),
  ),
  context: z.preprocess(
    (context) => (typeof context === 'string' ? context : isBlank(context) ? '' : JSON.stringify(context)),
    text(CASE_LIMITS.contextLength),
  ),
  output: text(CASE_LIMITS.outputLength),
  unverified: z.preprocess(
    (reports) =>
      isBlank(reports) ? [] : typeof reports === 'string' ? (inCell(reports) ?? items(reports, /[\n|;]/)) : reports,
    z
      .array(text(CASE_LIMITS.reportLength), 'must be a list of reports, such as ["Bridge down"]')
      .max(CASE_LIMITS.reports, `is over the limit of ${CASE_LIMITS.reports} reports`),
  ),
  kind: z.preprocess(
    (kind) => (isBlank(kind) ? undefined : lowered(kind)),
    z.enum(OUTPUT_KINDS, `must be ${OUTPUT_KINDS.join(' or ')}`).optional(),
  ),
});

/** A cell that holds JSON. One that only starts like JSON is left for the schema to refuse. */
function inCell(cell: string): unknown {
  if (!/^\s*[[{]/.test(cell)) return undefined;
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}

function items(cell: string, separator: RegExp): string[] {
  return cell.split(separator).filter((item) => item.trim() !== '');
}

/** Reads rows as cases for a policy, and remembers the fields and labels for which it had no use. */
export class CaseReader {
  readonly ignored = new Set<string>();
  readonly #criteria: Map<string, string>;

  constructor(criteria: string[]) {
    this.#criteria = new Map(criteria.map((id) => [spelling(id), id]));
  }

  read({ place, fields }: Row): Case {
    const known = new Map<string, unknown>();
    const labelled: Row['fields'] = [];
    for (const [name, value] of fields) {
      const field = spelling(name);
      const criterion = name.replace(/^\s*labels?[\s._:/-]+/i, '');
      if (known.has(field)) throw new Refusal('invalid', `${place}: "${field}" is given twice. Remove one.`);
      if (FIELDS.includes(field)) known.set(field, value);
      else if (criterion !== name || this.#criteria.has(field)) labelled.push([criterion, value]);
      else if (field !== 'scores' && !isBlank(value)) this.ignored.add(`the field "${name}"`);
    }
    const parsed = caseSchema.safeParse(Object.fromEntries(FIELDS.map((field) => [field, known.get(field)])));
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new Refusal('invalid', `${place}: "${issue?.path.join('.')}" ${issue?.message}.`);
    }
    const { id, ...subject } = parsed.data;
    const labels = this.#labels(place, [...labelPairs(place, known.get('labels')), ...labelled]);
    const reviewed = this.#reviewed(known.get('reviewed'));
    return { id, subject, labels, ...(reviewed.length > 0 && { reviewed }) };
  }

  /** An export writes it as a list. A column of that name in someone's own table means something else. */
  #reviewed(given: unknown): string[] {
    if (Array.isArray(given))
      return given.flatMap((name) => (typeof name === 'string' && this.#criteria.get(spelling(name))) || []);
    if (!isBlank(given)) this.ignored.add('the field "reviewed", which is not a list of criteria');
    return [];
  }

  #labels(place: string, pairs: Row['fields']): Case['labels'] {
    const labels: Case['labels'] = {};
    for (const [name, value] of pairs.filter(([, given]) => !isBlank(given))) {
      const verdict = typeof value === 'string' ? spelling(value).replace(/(ed)?\.?$/, '') : value;
      const criterion = this.#criteria.get(spelling(name));
      if (verdict !== 'pass' && verdict !== 'fail') {
        throw new Refusal(
          'invalid',
          `${place}: the label for "${name.trim()}" must be pass or fail, or be left empty.`,
        );
      }
      if (criterion === undefined) this.ignored.add(`the labels for "${name.trim()}", which the policy does not have`);
      else if (labels[criterion] === (verdict === 'pass' ? 'fail' : 'pass')) {
        throw new Refusal('invalid', `${place}: "${criterion}" is labelled both pass and fail. Remove one.`);
      } else labels[criterion] = verdict;
    }
    return labels;
  }
}

function labelPairs(place: string, given: unknown): Row['fields'] {
  if (isBlank(given)) return [];
  const labels = typeof given === 'string' ? (inCell(given) ?? given) : given;
  if (isRecord(labels)) return Object.entries(labels);
  const pairs =
    typeof labels === 'string' ? items(labels, /[\n|;,]/).map((pair) => /^([\w\s.-]+)[=:](.*)$/s.exec(pair)) : [null];
  return pairs.map((pair) => {
    if (pair) return [pair[1] ?? '', pair[2]];
    throw new Refusal(
      'invalid',
      `${place}: "labels" cannot be read. Write it as {"grounded": "pass"} or grounded=pass.`,
    );
  });
}
