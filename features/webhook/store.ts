import type { Store } from '../../store/store.ts';
import type { Database, Tables } from '../../store/tables.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** One row at most. */
    webhook: { id: 1; url: string | null; secret: string; set_by: string; set_at: string };
    deliveries: {
      id: string;
      type: 'escalation.raised' | 'escalation.reminder' | 'test';
      incident_id: string | null;
      body: string;
      status: 'pending' | 'delivered' | 'failed' | 'cancelled';
      attempts: number;
      created_at: string;
      due_at: string;
      problem: string | null;
    };
  }
}

export type StoredDelivery = Tables['deliveries'];

interface WebhookSetting {
  url: string | null;
  secret: string;
  setBy: string;
  setAt: string;
}

/** The webhook's address, and the deliveries owed to it. */
class WebhookOutbox {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  setting(): Promise<WebhookSetting | undefined> {
    return this.#db
      .selectFrom('webhook')
      .select(['url', 'secret', 'set_by as setBy', 'set_at as setAt'])
      .executeTakeFirst();
  }

  /** The later `setAt` wins, so a late retry cannot undo a newer setting. */
  async set({ url, secret, setBy, setAt }: WebhookSetting): Promise<void> {
    const row = { url, secret, set_by: setBy, set_at: setAt };
    await this.#db
      .insertInto('webhook')
      .values({ id: 1, ...row })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row).where('webhook.set_at', '<=', setAt))
      .execute();
  }

  /** Owing the same id again has no effect. */
  async owe(delivery: Pick<StoredDelivery, 'id' | 'type' | 'incident_id' | 'body'>, dueAt?: string): Promise<void> {
    const now = new Date().toISOString();
    await this.#db
      .insertInto('deliveries')
      .values({
        ...delivery,
        status: 'pending',
        attempts: 0,
        created_at: now,
        due_at: dueAt && dueAt > now ? dueAt : now,
        problem: null,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Each goes to one caller alone, and falls due again at `heldUntil` unless that caller settles it. */
  async takeDue(limit: number, heldUntil: Date): Promise<StoredDelivery[]> {
    const due = await this.#db
      .selectFrom('deliveries')
      .select(['id', 'attempts'])
      .where('status', '=', 'pending')
      .where('due_at', '<=', new Date().toISOString())
      .orderBy('due_at')
      .limit(limit)
      .execute();
    const taken = due.map(({ id, attempts }) =>
      this.#db
        .updateTable('deliveries')
        .set({ attempts: attempts + 1, due_at: heldUntil.toISOString() })
        .where((where) => where.and({ id, attempts, status: 'pending' }))
        .returningAll()
        .execute(),
    );
    return (await Promise.all(taken)).flat();
  }

  async settle(
    { id, attempts }: StoredDelivery,
    result: Pick<StoredDelivery, 'status' | 'problem'> & { due_at?: string },
  ): Promise<void> {
    await this.#db
      .updateTable('deliveries')
      .set(result)
      .where((where) => where.and({ id, attempts }))
      .execute();
  }

  latest(limit: number): Promise<StoredDelivery[]> {
    return this.#db.selectFrom('deliveries').selectAll().orderBy('created_at', 'desc').limit(limit).execute();
  }
}

export function outboxOf({ db }: Pick<Store, 'db'>): WebhookOutbox {
  return new WebhookOutbox(db);
}
