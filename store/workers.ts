import { hostname } from 'node:os';
import type { Database } from './tables.ts';

/** A worker that has not shown a sign of life for this long is taken for gone. */
const ALIVE_MS = 12_000;
const FORGET_MS = 3_600_000;

/** What a process can do for an incident. */
export interface Abilities {
  /** The version of each domain, by its id. */
  domains: Record<string, string>;
  agentKinds: string[];
}

export interface WorkerRow {
  /** The cluster and the task queue that it polls. */
  home: string;
  abilities: Abilities;
  /** A command that runs one incident looks after no other. */
  only?: string | null | undefined;
}

export interface SignOfLife extends WorkerRow {
  /** As Temporal names it. */
  identity: string;
  startedAt: string;
  seenAt: string;
  isAlive: boolean;
}

/** The workers that can reach both this store and their Temporal. */
export class Workers {
  readonly #db: Database;
  #shownAtMs: number | undefined;
  /** The last sign of life before this process was cut off from the store, and when it got through again. */
  #gap = { fromMs: 0, toMs: 0 };

  constructor(db: Database) {
    this.#db = db;
  }

  async showLife(id: string, { home, abilities, only = null }: WorkerRow): Promise<void> {
    const seen_at = new Date().toISOString();
    const origin = { identity: `${process.pid}@${hostname()}`, started_at: seen_at };
    await this.#db
      .insertInto('workers')
      .values({ id, home, abilities: JSON.stringify(abilities), incident_id: only, seen_at, ...origin })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ seen_at }))
      .execute();
    const [lastMs, nowMs] = [this.#shownAtMs, Date.now()];
    if (lastMs !== undefined && nowMs - lastMs > ALIVE_MS / 2)
      this.#gap = { fromMs: this.#knownAtMs(lastMs), toMs: nowMs };
    this.#shownAtMs = nowMs;
  }

  /** It also forgets those that were killed long ago. */
  async leave(id: string): Promise<void> {
    this.#shownAtMs = undefined;
    const longAgo = new Date(Date.now() - FORGET_MS).toISOString();
    await this.#db
      .deleteFrom('workers')
      .where((where) => where('id', '=', id).or('seen_at', '<', longAgo))
      .execute();
  }

  alive(): Promise<WorkerRow[]> {
    return this.#aliveAt(Date.now());
  }

  /** Of the live ones, and of those that fell silent in the past hour without leaving. */
  async signsOfLife(): Promise<SignOfLife[]> {
    const rows = await this.#db
      .selectFrom('workers')
      .selectAll()
      .where('seen_at', '>', new Date(Date.now() - FORGET_MS).toISOString())
      .orderBy('id')
      .execute();
    return rows.map((row) => ({
      home: row.home,
      abilities: JSON.parse(row.abilities),
      only: row.incident_id,
      identity: row.identity ?? row.id,
      startedAt: row.started_at ?? '',
      seenAt: row.seen_at,
      isAlive: Date.now() - Date.parse(row.seen_at) < ALIVE_MS,
    }));
  }

  /**
   * Those from whom no incident may be taken. Nobody can show life while the store is down, so only silence that this
   * process has watched, with the store in reach, counts against a worker.
   */
  trusted(): Promise<WorkerRow[]> {
    return this.#aliveAt(this.#knownAtMs(this.#shownAtMs ?? Date.now()));
  }

  #knownAtMs(shownAtMs: number): number {
    return shownAtMs - this.#gap.toMs < ALIVE_MS ? this.#gap.fromMs : shownAtMs;
  }

  async #aliveAt(atMs: number): Promise<WorkerRow[]> {
    const rows = await this.#db
      .selectFrom('workers')
      .select(['home', 'abilities', 'incident_id'])
      .where('seen_at', '>', new Date(atMs - ALIVE_MS).toISOString())
      .orderBy('id')
      .execute();
    return rows.map(({ home, abilities, incident_id }) => ({
      home,
      abilities: JSON.parse(abilities),
      only: incident_id,
    }));
  }
}

export function looksAfter({ only }: WorkerRow, incidentId: string): boolean {
  return !only || only === incidentId;
}
