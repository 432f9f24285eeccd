import type { Database, Tables } from '../../../../store/tables.ts';
import type { SpanKind } from '../content/kind.ts';
import './tables.ts';

export type Waiting = Tables['unjudged_spans'];

/** The spans below an agent's can come in a later request. SDKs send a batch every five seconds. */
const AGENT_DELAY_MS = 5_000;

const inMs = (delayMs: number): string => new Date(Date.now() + delayMs).toISOString();

export async function enqueue(
  tx: Database,
  spans: (Pick<Waiting, 'trace_id' | 'span_id' | 'service' | 'output_id'> & { kind: SpanKind })[],
): Promise<void> {
  if (spans.length === 0) return;
  const rows = spans.map(({ kind, ...span }) => ({
    ...span,
    collected: 0,
    attempts: 0,
    due_at: inMs(kind === 'agent' ? AGENT_DELAY_MS : 0),
  }));
  await tx
    .insertInto('unjudged_spans')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The spans that were sent and are not yet judged. A span is collected when its output is stored, and then taken. */
export class SpanQueue {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Those that are due or, of one service, all. */
  uncollected(limit: number, service?: string): Promise<Waiting[]> {
    return this.#db
      .selectFrom('unjudged_spans')
      .selectAll()
      .where((where) => where.and({ collected: 0, service }))
      .$if(service === undefined, (query) => query.where('due_at', '<=', inMs(0)))
      .limit(limit)
      .execute();
  }

  async markCollected(spans: Waiting[]): Promise<void> {
    await this.#db
      .updateTable('unjudged_spans')
      .set({ collected: 1 })
      .where((where) => where.or(spans.map(({ trace_id, span_id }) => where.and({ trace_id, span_id }))))
      .execute();
  }

  /**
   * The oldest that is due, of the service that follows `after`, so that a busy service does not keep the others
   * waiting. No other process takes it for `holdMs`. Null if none is due, or another process was quicker.
   */
  async take(after: string, holdMs: number): Promise<Waiting | null> {
    const due = this.#db
      .selectFrom('unjudged_spans')
      .selectAll()
      .where('collected', '=', 1)
      .where('due_at', '<=', inMs(0))
      .orderBy('service')
      .orderBy('due_at')
      .limit(1);
    const next = (await due.where('service', '>', after).executeTakeFirst()) ?? (await due.executeTakeFirst());
    if (!next) return null;
    const { trace_id, span_id, attempts, due_at } = next;
    const taken = await this.#db
      .updateTable('unjudged_spans')
      .set({ attempts: attempts + 1, due_at: inMs(holdMs) })
      .where((where) => where.and({ trace_id, span_id, attempts, due_at }))
      .returningAll()
      .executeTakeFirst();
    return taken ?? null;
  }

  /** For the process that took it. An attempt that was no fault of the span's or the judge's is not `counted`. */
  async postpone({ trace_id, span_id, attempts }: Waiting, delayMs: number, counted = true): Promise<void> {
    await this.#db
      .updateTable('unjudged_spans')
      .set({ due_at: inMs(delayMs), attempts: counted ? attempts : attempts - 1 })
      .where((where) => where.and({ trace_id, span_id, attempts }))
      .execute();
  }

  async remove({ trace_id, span_id }: Waiting): Promise<void> {
    await this.#db
      .deleteFrom('unjudged_spans')
      .where((where) => where.and({ trace_id, span_id }))
      .execute();
  }
}
