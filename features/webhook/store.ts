import type { Store } from '../../store/store.ts';
import type { Database, Tables } from '../../store/tables.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** One row at most. */
    webhook: {
      id: 1;
      url: string | null;
      secret: string;
      set_by: string;
      set_at: string;
      /** As JSON: the earlier secrets, each with the time until which it signs too. */
      retired: string | null;
      /** When the receiver answered 410. */
      gone_at: string | null;
      /** The receiver asked for no delivery before this. */
      paused_until: string | null;
    };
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
      /** 1 while a server holds it. */
      sending: number;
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

export interface StoredSetting extends WebhookSetting {
  retired: { secret: string; until: string }[];
  goneAt: string | null;
  pausedUntil: string | null;
}

/** After a change, a receiver has this long to take up the new secret. */
const RETIRED_MS = 24 * 3_600_000;
const RETIRED_KEPT = 4;

/** The webhook's address, and the deliveries owed to it. */
class WebhookOutbox {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async setting(): Promise<StoredSetting | undefined> {
    const row = await this.#db
      .selectFrom('webhook')
      .select(['url', 'secret', 'set_by as setBy', 'set_at as setAt'])
      .select(['retired', 'gone_at as goneAt', 'paused_until as pausedUntil'])
      .executeTakeFirst();
    const now = new Date().toISOString();
    const retired: StoredSetting['retired'] = JSON.parse(row?.retired ?? '[]');
    return row && { ...row, retired: retired.filter(({ until }) => until > now) };
  }

  /** The later `setAt` wins, so a late retry cannot undo a newer setting. Says whether this one took effect now. */
  async set({ url, secret, setBy, setAt }: WebhookSetting): Promise<boolean> {
    const old = await this.setting();
    if (old && (old.secret === secret || old.setAt > setAt)) return false;
    const until = new Date(Date.parse(setAt) + RETIRED_MS).toISOString();
    // Nobody was shown the secret of a setting that turned the webhook off.
    const retired = [...(old?.url ? [{ secret: old.secret, until }] : []), ...(old?.retired ?? [])];
    const row = {
      ...{ url, secret, set_by: setBy, set_at: setAt, gone_at: null, paused_until: null },
      retired: JSON.stringify(retired.slice(0, RETIRED_KEPT)),
    };
    const changed = await this.#db
      .insertInto('webhook')
      .values({ id: 1, ...row })
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet(row)
          .where('webhook.secret', '=', old?.secret ?? ''),
      )
      .returning('id')
      .executeTakeFirst();
    // If another setting came between, this one is weighed against that.
    return changed ? true : this.set({ url, secret, setBy, setAt });
  }

  /** What the receiver of this setting asked for. It has no effect on a later one. */
  async holdBack({ secret }: WebhookSetting, asked: { gone_at: string } | { paused_until: string }): Promise<void> {
    await this.#db.updateTable('webhook').set(asked).where('secret', '=', secret).execute();
  }

  /** A new address owes nothing to the old one's failures, so what has failed before is due at once. */
  async retryNow(): Promise<void> {
    await this.#db
      .updateTable('deliveries')
      .set({ due_at: new Date().toISOString() })
      .where((where) => where.and({ status: 'pending', sending: 0 }))
      .where('attempts', '>', 0)
      .execute();
  }

  async cancelTests(): Promise<void> {
    await this.#db
      .updateTable('deliveries')
      .set({ status: 'cancelled', problem: 'The webhook was turned off.' })
      .where((where) => where.and({ status: 'pending', type: 'test' }))
      .execute();
  }

  /** Gives a delivery that was given up a new series of attempts. */
  async revive(ids: string[]): Promise<void> {
    await this.#db
      .updateTable('deliveries')
      .set({ status: 'pending', attempts: 0, problem: null })
      .where('id', 'in', ids)
      .where('status', 'in', ['failed', 'cancelled'])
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
        sending: 0,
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
        .set({ attempts: attempts + 1, sending: 1, due_at: heldUntil.toISOString() })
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
      .set({ ...result, sending: 0 })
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
