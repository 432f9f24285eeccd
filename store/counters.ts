import { BUCKETS_SECONDS, type MetricName } from '../otel/names.ts';
import type { Database } from './tables.ts';
import { unsynced } from './unsynced.ts';

/** Scenarios name their own agents and models, so past this many series a metric's new ones are filed as `other`. */
const SERIES_PER_METRIC = 200;
const OPEN_LABELS = ['agent', 'model', 'error_class'];
const LABEL_LENGTH = 64;

export interface Count {
  name: MetricName;
  labels: Record<string, string>;
  value: number;
}

interface ExportFailure {
  exporter: string;
  failures: number;
  /** Of the latest. */
  at: string;
  detail: string;
}

/** One value for a histogram: a count in its own bucket alone, and a share of the sum. */
export function observed(name: MetricName, labels: Count['labels'], seconds: number): Count[] {
  const bucket = String(BUCKETS_SECONDS.find((bound) => seconds <= bound) ?? '+Inf');
  return [
    { name, labels: { ...labels, bucket }, value: 1 },
    { name, labels: { ...labels, bucket: 'sum' }, value: seconds },
  ];
}

/** Totals for the whole installation. They outlive restarts and pruning, and every process reads the same. */
export class Counters {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(counts: Count[]): Promise<void> {
    if (counts.length > 0) await unsynced(this.#db, (tx) => countWithin(tx, counts));
  }

  async read(): Promise<(Count & { since: string })[]> {
    const rows = await this.#db.selectFrom('counters').selectAll().orderBy('name').orderBy('labels').execute();
    return rows.map((row) => ({ ...row, name: row.name as MetricName, labels: JSON.parse(row.labels) }));
  }

  async failExport(exporter: string, detail: string): Promise<void> {
    const latest = { at: new Date().toISOString(), detail };
    await this.#db
      .insertInto('export_failures')
      .values({ exporter, failures: 1, ...latest })
      .onConflict((conflict) =>
        conflict
          .column('exporter')
          .doUpdateSet((row) => ({ failures: row('export_failures.failures', '+', 1), ...latest })),
      )
      .execute();
  }

  exportFailures(): Promise<ExportFailure[]> {
    return this.#db.selectFrom('export_failures').selectAll().orderBy('exporter').execute();
  }
}

/** Call it once, in the transaction that stores what is counted. A write that is repeated then counts once. */
export async function countWithin(tx: Database, counts: Count[]): Promise<void> {
  const sums = new Map<string, Count>();
  for (const count of counts.filter(({ value }) => value > 0)) {
    const key = count.name + textOf(count.labels);
    sums.set(key, { ...count, value: count.value + (sums.get(key)?.value ?? 0) });
  }
  // Transactions that take their rows' locks in the same order do not deadlock.
  for (const [, count] of [...sums].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const known = await tx
      .updateTable('counters')
      .set((row) => ({ value: row('value', '+', count.value) }))
      .where((where) => where.and({ name: count.name, labels: textOf(count.labels) }))
      .executeTakeFirst();
    if (known.numUpdatedRows === 0n) await startSeries(tx, count);
  }
}

async function startSeries(tx: Database, { name, labels, value }: Count): Promise<void> {
  const { series } = await tx
    .selectFrom('counters')
    .select((row) => row.fn.countAll().as('series'))
    .where('name', '=', name)
    .executeTakeFirstOrThrow();
  const overflowing = Number(series) < SERIES_PER_METRIC ? [] : OPEN_LABELS.filter((label) => label in labels);
  const bounded = { ...labels, ...Object.fromEntries(overflowing.map((label) => [label, 'other'])) };
  await tx
    .insertInto('counters')
    .values({ name, labels: textOf(bounded), value, since: new Date().toISOString() })
    .onConflict((conflict) =>
      conflict.columns(['name', 'labels']).doUpdateSet((row) => ({ value: row('counters.value', '+', value) })),
    )
    .execute();
}

function textOf(labels: Count['labels']): string {
  const sorted = Object.keys(labels).sort();
  return JSON.stringify(Object.fromEntries(sorted.map((label) => [label, labels[label]?.slice(0, LABEL_LENGTH)])));
}
