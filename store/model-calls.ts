import { type RawBuilder, sql } from 'kysely';
import type { CallFigures, CallModel } from '../models/call.ts';
import { METRIC } from '../otel/names.ts';
import { type Count, countWithin } from './counters.ts';
import { throughOutages } from './outage.ts';
import { type Buckets, bucketOf, DURATIONS_READ } from './span-figures.ts';
import type { Database } from './tables.ts';

export type Purpose = 'turn' | 'advisory' | 'judge' | 'dispatcher' | 'rerun' | 'fork';

export interface CallCount {
  bucket: number;
  purpose: string;
  model: string;
  errorClass: string | null;
  count: number;
  /** Cache reads and writes included. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The calls that were answered, and whose server reported no usage. */
  withoutUsage: number;
}

/** The calls of one purpose and model that have failed in one way since the last that worked. */
export interface FailingCalls {
  purpose: string;
  model: string;
  kind: string | null;
  errorClass: string;
  count: number;
  firstMs: number;
  lastMs: number;
}

/** Every call to a chat model that has ended. Unlike a span, it is stored before anything is made of its reply. */
export class ModelCalls {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** For the calls that no attempt keeps. */
  counting(purpose: Purpose, callModel: CallModel): CallModel {
    const add = (figures: CallFigures): Promise<void> =>
      this.#db.transaction().execute(async (tx) => countWithin(tx, await addCallWithin(tx, purpose, figures)));
    return (request, options) =>
      callModel(request, {
        ...options,
        async onEnd(call, figures) {
          await throughOutages(() => add(figures), options.signal);
          await options.onEnd?.(call, figures);
        },
      });
  }

  async counts(buckets: Buckets): Promise<CallCount[]> {
    const sum = (column: string): RawBuilder<number> => sql`cast(sum(${sql.ref(column)}) as float)`;
    return this.#db
      .selectFrom('model_calls')
      .select([
        bucketOf(buckets).as('bucket'),
        'purpose',
        'model',
        'error_class as errorClass',
        sql<number>`cast(count(*) as float)`.as('count'),
        sum('input_tokens').as('input'),
        sum('output_tokens').as('output'),
        sum('cache_read_tokens').as('cacheRead'),
        sum('cache_write_tokens').as('cacheWrite'),
        sum('without_usage').as('withoutUsage'),
      ])
      .where('start_ms', '>=', buckets.fromMs)
      .groupBy(['bucket', 'purpose', 'model', 'error_class'])
      .execute();
  }

  /** A call that evidence cut short says nothing of how long its model takes. */
  durations(buckets: Buckets): Promise<{ bucket: number; ms: number }[]> {
    return this.#db
      .selectFrom('model_calls')
      .select([bucketOf(buckets).as('bucket'), 'duration_ms as ms'])
      .where('start_ms', '>=', buckets.fromMs)
      .where('duration_ms', 'is not', null)
      .where((where) => where('error_class', 'is', null).or('error_class', '!=', 'aborted'))
      .orderBy('start_ms', 'desc')
      .limit(DURATIONS_READ)
      .$narrowType<{ ms: number }>()
      .execute();
  }

  /** The latest first. Calls are ordered by their end, or a quick answer would hide a slow timeout. */
  failing(fromMs: number): Promise<FailingCalls[]> {
    const endMs = sql<number>`start_ms + coalesce(duration_ms, 0)`;
    const lastWorkedMs = sql<number>`coalesce(
      max(case when error_class is null then ${endMs} end) over (partition by purpose, model), 0)`;
    const calls = this.#db
      .selectFrom('model_calls')
      .select(['purpose', 'model', 'kind', 'error_class', 'start_ms', endMs.as('end_ms'), lastWorkedMs.as('worked_ms')])
      .where('start_ms', '>=', fromMs);
    return this.#db
      .selectFrom(calls.as('calls'))
      .select(({ fn }) => [
        'purpose',
        'model',
        fn.max('kind').as('kind'),
        'error_class as errorClass',
        sql<number>`cast(count(*) as float)`.as('count'),
        fn.min('start_ms').as('firstMs'),
        fn.max('end_ms').as('lastMs'),
      ])
      .where('error_class', '!=', 'aborted')
      .whereRef('end_ms', '>', 'worked_ms')
      .groupBy(['purpose', 'model', 'error_class'])
      .orderBy('lastMs', 'desc')
      .$narrowType<{ errorClass: string }>()
      .execute();
  }

  async forgetBefore(cutoffMs: number): Promise<void> {
    await this.#db.deleteFrom('model_calls').where('start_ms', '<', cutoffMs).execute();
  }
}

/** Gives what to count in the same transaction, which is nothing for a call that is stored already. */
export async function addCallWithin(tx: Database, purpose: Purpose, call: CallFigures): Promise<Count[]> {
  const { id, kind, errorClass, tokens } = call;
  const model = call.model.replaceAll('\0', '');
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = tokens ?? {};
  const added = await tx
    .insertInto('model_calls')
    .values({
      ...{ id, purpose, kind, model },
      start_ms: call.startMs,
      duration_ms: call.durationMs,
      error_class: errorClass,
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      without_usage: Number(tokens === null),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!added || errorClass === 'aborted') return [];
  const counts: Count[] = [{ name: METRIC.modelCalls, labels: { purpose, model }, value: 1 }];
  if (errorClass)
    counts.push({ name: METRIC.failedModelCalls, labels: { purpose, model, error_class: errorClass }, value: 1 });
  for (const [type, value] of Object.entries(tokensByType({ input, output, cacheRead, cacheWrite })))
    counts.push({ name: METRIC.tokens, labels: { model, type }, value });
  return counts;
}

/** In the four types that have a price each, and that do not overlap. */
function tokensByType(tokens: NonNullable<CallFigures['tokens']>): Record<string, number> {
  const { input, output, cacheRead, cacheWrite } = tokens;
  return { input: input - cacheRead - cacheWrite, output, cache_read: cacheRead, cache_write: cacheWrite };
}
