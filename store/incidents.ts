import { sql } from 'kysely';
import { EMPTY_TIP, type Tip } from '../protocol/record/chain.ts';
import type { DataOf } from '../protocol/record/entry.ts';
import { STATUSES, type Status, statusOf } from '../protocol/record/head.ts';
import { openingBatch } from '../protocol/record/opening.ts';
import type { IncidentSetup } from '../protocol/reducers/incident/state.ts';
import { appendWithin } from './append.ts';
import { tipOf } from './entries.ts';
import type { Database, Tables } from './tables.ts';

export interface StoredIncident {
  id: string;
  domain: string;
  name: string;
  agentKinds: string[];
  fingerprint: string;
  setup: IncidentSetup;
  tip: Tip;
  /** Where its workflow was last started, or null if it never was. */
  home: string | null;
  runId: string | null;
  restedSeq: number | null;
  openedAt: string;
  updatedAt: string;
}

interface NewIncident extends Pick<StoredIncident, 'name' | 'fingerprint' | 'setup'> {
  opening: DataOf<'incident.opened'>;
}

interface IncidentRange {
  status: Status;
  only?: string[] | undefined;
  except?: string[] | undefined;
  /** Only those that come after this one in the list. */
  below?: Pick<StoredIncident, 'openedAt' | 'id'> | undefined;
  limit: number;
}

export class Incidents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Claims the id and writes the first entry. False, with nothing changed, if the id is taken. */
  create({ opening, name, fingerprint, setup }: NewIncident): Promise<boolean> {
    const { seq, hash, head } = EMPTY_TIP;
    const at = new Date().toISOString();
    return this.#db.transaction().execute(async (tx) => {
      const created = await tx
        .insertInto('incidents')
        .values({
          id: opening.incidentId,
          domain: opening.domain,
          name,
          status: statusOf(head),
          agent_kinds: JSON.stringify([...new Set(opening.agents.map(({ kind }) => kind))]),
          forked_from: opening.forkedFrom?.incidentId ?? null,
          fingerprint,
          setup: JSON.stringify(setup),
          seq,
          hash,
          head: JSON.stringify(head),
          opened_at: at,
          updated_at: at,
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning('id')
        .executeTakeFirst();
      if (created) await appendWithin(tx, opening.incidentId, openingBatch(opening));
      return created !== undefined;
    });
  }

  async find(id: string): Promise<StoredIncident | null> {
    const row = await this.#db.selectFrom('incidents').selectAll().where('id', '=', id).executeTakeFirst();
    return row ? storedIncident(row) : null;
  }

  /** Newest first. */
  async list({ status, only, except = [], below, limit }: IncidentRange): Promise<StoredIncident[]> {
    if (only?.length === 0) return [];
    let query = this.#db.selectFrom('incidents').selectAll().where('status', '=', status);
    if (only) query = query.where('id', 'in', only);
    if (except.length > 0) query = query.where('id', 'not in', except);
    if (below) query = query.where(sql<boolean>`(opened_at, id) < (${below.openedAt}, ${below.id})`);
    const rows = await query.orderBy('opened_at', 'desc').orderBy('id', 'desc').limit(limit).execute();
    return rows.map(storedIncident);
  }

  /** Oldest first. */
  async forksOf(id: string): Promise<StoredIncident[]> {
    const rows = await this.#db
      .selectFrom('incidents')
      .selectAll()
      .where('forked_from', '=', id)
      .orderBy('opened_at')
      .execute();
    return rows.map(storedIncident);
  }

  /** Those that wait for a person, latest change first. A fork calls for nobody. */
  async waiting({ limit }: { limit?: number }): Promise<StoredIncident[]> {
    const rows = await this.#db
      .selectFrom('incidents')
      .selectAll()
      .where('status', '=', 'awaiting-human')
      .where('forked_from', 'is', null)
      .orderBy('updated_at', 'desc')
      .$if(limit !== undefined, (query) => query.limit(limit ?? 0))
      .execute();
    return rows.map(storedIncident);
  }

  /** The open ones with a seat of this kind, newest first. */
  async seating(kind: string): Promise<StoredIncident[]> {
    const rows = await this.#db
      .selectFrom('incidents')
      .selectAll()
      .where(
        'status',
        'in',
        STATUSES.filter((status) => status !== 'closed'),
      )
      .where('agent_kinds', 'like', `%${JSON.stringify(kind)}%`)
      .orderBy('opened_at', 'desc')
      .execute();
    return rows.map(storedIncident);
  }

  async counts({ withForks = true } = {}): Promise<Record<Status, number>> {
    const rows = await this.#db
      .selectFrom('incidents')
      .select(({ fn }) => ['status', fn.countAll().as('count')])
      .$if(!withForks, (query) => query.where('forked_from', 'is', null))
      .groupBy('status')
      .execute();
    const none = { negotiating: 0, agreed: 0, 'awaiting-human': 0, closed: 0 };
    return { ...none, ...Object.fromEntries(rows.map(({ status, count }) => [status, Number(count)])) };
  }

  /** Those whose id or name holds this text in any letter case, newest first. Not SQL's `lower`: SQLite's is ASCII. */
  async named(text: string, limit: number): Promise<{ id: string; name: string }[]> {
    const rows = await this.#db.selectFrom('incidents').select(['id', 'name']).orderBy('opened_at', 'desc').execute();
    const wanted = text.toLowerCase();
    const found = rows.filter(({ id, name }) => `${id}\n${name}`.toLowerCase().includes(wanted));
    return found.sort((a, b) => Number(b.id === text) - Number(a.id === text)).slice(0, limit);
  }
}

function storedIncident(row: Tables['incidents']): StoredIncident {
  return {
    id: row.id,
    domain: row.domain,
    name: row.name,
    agentKinds: JSON.parse(row.agent_kinds),
    fingerprint: row.fingerprint,
    setup: JSON.parse(row.setup),
    tip: tipOf(row),
    home: row.home,
    runId: row.run_id,
    restedSeq: row.rested_seq,
    openedAt: row.opened_at,
    updatedAt: row.updated_at,
  };
}
