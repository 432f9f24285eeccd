import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Tokens } from '../../../../models/request.ts';
import type { Database, Tables } from '../../../../store/tables.ts';
import type { SpanContent } from '../content/conventions.ts';
import { TRACE_LIMITS } from '../limits.ts';
import { type ReceivedSpan, type SpanKey, serviceSource, spanOutputId } from '../span.ts';
import { enqueue } from './queue.ts';
import './tables.ts';

type Row = Tables['received_spans'];

const ROWS_AT_ONCE = 200;
/** So many of a trace's spans are searched for those below an agent's. */
const LONGEST_OUTLINE = 50_000;

/** The spans of other applications. */
export class ReceivedSpans {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Each that has text to judge joins the queue in the same transaction. One that was sent before stays as it is. */
  addSent(spans: ReceivedSpan[]): Promise<void> {
    return this.#add(spans, (span) => rowOf(span, serviceSource(span.service), false));
  }

  /** The command that read the file judges these, under `source`. They give way to a later copy. */
  addImported(spans: ReceivedSpan[], source: string): Promise<void> {
    return this.#add(spans, (span) => rowOf(span, source, true));
  }

  async #add(spans: ReceivedSpan[], toRow: (span: ReceivedSpan) => Row): Promise<void> {
    // Two requests that hold the same spans must lock them in the same order.
    const ordered = spans.toSorted((a, b) => (a.traceId + a.spanId < b.traceId + b.spanId ? -1 : 1));
    for (let start = 0; start < spans.length; start += ROWS_AT_ONCE) {
      const rows = ordered.slice(start, start + ROWS_AT_ONCE).map(toRow);
      await this.#db.transaction().execute((tx) => addWithin(tx, rows));
      await yieldToOthers();
    }
  }

  async services(): Promise<string[]> {
    const rows = await this.#db.selectFrom('services').select('name').orderBy('name').execute();
    return rows.map(({ name }) => name);
  }

  /** The services that are known, and as many of the new ones as the limit has room for. */
  async admitted(spans: ReceivedSpan[]): Promise<Set<string>> {
    const admitted = new Set(await this.services());
    for (const { service } of spans) if (admitted.size < TRACE_LIMITS.services) admitted.add(service);
    return admitted;
  }

  async find({ traceId, spanId }: SpanKey): Promise<ReceivedSpan | null> {
    const row = await this.#db
      .selectFrom('received_spans')
      .selectAll()
      .where((where) => where.and({ trace_id: traceId, span_id: spanId }))
      .executeTakeFirst();
    if (!row) return null;
    const { service, name, agent, model } = row;
    return {
      ...{ traceId, spanId, service, name, agent, model },
      parentId: row.parent_id,
      startMs: row.start_ms,
      durationMs: row.duration_ms,
      errorClass: row.error_class,
      tokens: tokensIn(row),
      ...JSON.parse(row.body),
      content: JSON.parse(row.content),
    };
  }

  outline(traceId: string): Promise<{ spanId: string; parentId: string | null; startMs: number }[]> {
    return this.#db
      .selectFrom('received_spans')
      .select(['span_id as spanId', 'parent_id as parentId', 'start_ms as startMs'])
      .where('trace_id', '=', traceId)
      .limit(LONGEST_OUTLINE)
      .execute();
  }

  /** One at a time, since each can be large. */
  async *contents(traceId: string, spanIds: string[]): AsyncGenerator<SpanContent> {
    for (const spanId of spanIds) {
      const span = await this.find({ traceId, spanId });
      if (span) yield span.content;
      await yieldToOthers();
    }
  }

  /** By when they came, since a sender's clock may say anything. It spares a trace that is still needed. */
  async prune(cutoff: Date, dryRun: boolean): Promise<number> {
    const db = this.#db;
    const inCaseSets = db
      .selectFrom('received_spans as kept')
      .select('kept.trace_id')
      .where('kept.output_id', 'in', db.selectFrom('cases').select('cases.output_id'));
    const old = await db
      .selectFrom('received_spans')
      .select(({ fn }) => ['trace_id', fn.countAll().as('spans')])
      .where('trace_id', 'not in', db.selectFrom('unjudged_spans').select('trace_id').where('collected', '=', 0))
      .where('trace_id', 'not in', inCaseSets)
      .groupBy('trace_id')
      .having(({ fn }) => fn.max('received_at'), '<=', cutoff.toISOString())
      .execute();
    for (let start = 0; !dryRun && start < old.length; start += ROWS_AT_ONCE) {
      const traceIds = old.slice(start, start + ROWS_AT_ONCE).map((row) => row.trace_id);
      await db
        .deleteFrom('received_spans')
        .where('trace_id', 'in', traceIds)
        .where('received_at', '<=', cutoff.toISOString())
        .execute();
    }
    if (!dryRun) await this.#forgetIdleServices();
    return old.reduce((sum, { spans }) => sum + Number(spans), 0);
  }

  async #forgetIdleServices(): Promise<void> {
    await this.#db
      .deleteFrom('services')
      .where('name', 'not in', this.#db.selectFrom('received_spans').select('service').distinct())
      .where('name', 'not in', this.#db.selectFrom('unjudged_spans').select('service').distinct())
      .execute();
  }
}

async function addWithin(tx: Database, rows: Row[]): Promise<void> {
  const names = [...new Set(rows.map(({ service }) => service))].sort().map((name) => ({ name }));
  const columns = Object.keys(rows[0] ?? {}) as (keyof Row)[];
  await tx
    .insertInto('services')
    .values(names)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const added = await tx
    .insertInto('received_spans')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['trace_id', 'span_id'])
        .doUpdateSet(({ ref }) => Object.fromEntries(columns.map((column) => [column, ref(`excluded.${column}`)])))
        .where('received_spans.imported', '=', 1),
    )
    .returning(['trace_id', 'span_id', 'service', 'output_id', 'kind', 'imported'])
    .execute();
  await enqueue(
    tx,
    added.flatMap(({ imported, output_id, ...span }) => (output_id && !imported ? [{ ...span, output_id }] : [])),
  );
}

function rowOf(span: ReceivedSpan, source: string, imported: boolean): Row {
  const { service, name, agent, model, errorMessage, attributes, content } = span;
  return {
    ...{ service, name, agent, model },
    trace_id: span.traceId,
    span_id: span.spanId,
    parent_id: span.parentId,
    kind: content.kind,
    error_class: span.errorClass,
    input_tokens: span.tokens?.input ?? null,
    output_tokens: span.tokens?.output ?? null,
    cache_read_tokens: span.tokens?.cacheRead ?? null,
    cache_write_tokens: span.tokens?.cacheWrite ?? null,
    output_id: content.output === '' ? null : spanOutputId(source, span),
    imported: Number(imported),
    received_at: new Date().toISOString(),
    start_ms: span.startMs,
    duration_ms: span.durationMs,
    body: JSON.stringify({ errorMessage, attributes }),
    content: JSON.stringify(content),
  };
}

export function tokensIn(row: Pick<Row, Extract<keyof Row, `${string}_tokens`>>): Tokens | null {
  if (row.input_tokens === null || row.output_tokens === null) return null;
  const cached = { cacheRead: row.cache_read_tokens ?? 0, cacheWrite: row.cache_write_tokens ?? 0 };
  return { input: row.input_tokens, output: row.output_tokens, ...cached };
}
