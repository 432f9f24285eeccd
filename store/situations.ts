import { LRUCache } from 'lru-cache';
import type { Domain } from '../protocol/domain.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { openSituation, type Situation, situationAfter } from '../protocol/record/situation.ts';
import type { Records } from './records.ts';
import type { Database } from './tables.ts';

const ENTRIES_PER_SNAPSHOT = 500;
const CACHED_INCIDENTS = 200;
const TRAILED_INCIDENTS = 8;
const TRAIL_LENGTH = 64;

interface Position {
  seq: number;
  situation: Situation;
}

/** The simulator at hand cannot follow a record. Trying again will not help. */
export class UnreadableRecord extends Error {
  override name = 'UnreadableRecord';
}

/** Incidents as their records have them. Snapshots and the cache only save work: the record is the one source. */
export class Situations {
  readonly #db: Database;
  readonly #records: Records;
  readonly #domains: readonly Domain[];
  readonly #cache = new LRUCache<string, Position>({ max: CACHED_INCIDENTS });
  /** The positions last asked for. The judge follows some rounds behind, and would else start from a snapshot each time. */
  readonly #trails = new LRUCache<string, Position[]>({ max: TRAILED_INCIDENTS });

  constructor(db: Database, records: Records, domains: readonly Domain[]) {
    this.#db = db;
    this.#records = records;
    this.#domains = domains;
  }

  /** As it stood once entry `toSeq` was written, or at the end of the record. */
  async at(incidentId: string, toSeq?: number): Promise<Situation> {
    const cached = this.#cache.get(incidentId);
    const known = toSeq === undefined ? cached : this.#shortlyBefore(incidentId, cached, toSeq);
    let position = known ?? (await this.#restore(incidentId, cached, toSeq));
    for (;;) {
      const range = { afterSeq: position.seq, limit: ENTRIES_PER_SNAPSHOT, ...(toSeq !== undefined && { toSeq }) };
      const entries = await this.#records.read(incidentId, range);
      position = await this.#follow(incidentId, position, entries);
      if (entries.length < ENTRIES_PER_SNAPSHOT) break;
    }
    const trail = this.#trails.get(incidentId) ?? [];
    if (!trail.includes(position)) this.#trails.set(incidentId, [...trail, position].slice(-TRAIL_LENGTH));
    return position.situation;
  }

  #shortlyBefore(incidentId: string, cached: Position | undefined, toSeq: number): Position | undefined {
    return [...(this.#trails.get(incidentId) ?? []), ...(cached ? [cached] : [])]
      .filter(({ seq }) => seq <= toSeq && toSeq - seq < ENTRIES_PER_SNAPSHOT)
      .sort((a, b) => b.seq - a.seq)[0];
  }

  async #follow(incidentId: string, from: Position, entries: Entry[]): Promise<Position> {
    // Turns run side by side, so another may have followed these entries while they were being read.
    const cached = this.#cache.get(incidentId);
    const lastSeq = entries.at(-1)?.seq ?? from.seq;
    let position = cached && cached.seq > from.seq && cached.seq <= lastSeq ? cached : from;
    const due: Position[] = [];
    for (const entry of entries) {
      if (entry.seq <= position.seq) continue;
      position = {
        seq: entry.seq,
        situation: simulate(incidentId, entry, () => situationAfter(position.situation, entry)),
      };
      if (entry.seq % ENTRIES_PER_SNAPSHOT === 0) due.push(position);
    }
    if (!cached || cached.seq < position.seq) this.#cache.set(incidentId, position);
    for (const snapshot of due) await this.#save(incidentId, snapshot);
    return position;
  }

  async #restore(incidentId: string, cached: Position | undefined, toSeq: number | undefined): Promise<Position> {
    const row = await this.#db
      .selectFrom('snapshots')
      .select(['seq', 'body'])
      .where('incident_id', '=', incidentId)
      .$if(toSeq !== undefined, (query) => query.where('seq', '<=', toSeq ?? 0))
      .orderBy('seq', 'desc')
      .limit(1)
      .executeTakeFirst();
    if (!row) return { seq: 1, situation: await this.#open(incidentId) };
    const { setting } = cached?.situation ?? (await this.#open(incidentId));
    return { seq: row.seq, situation: { ...JSON.parse(row.body), setting } };
  }

  async #open(incidentId: string): Promise<Situation> {
    const [first] = await this.#records.read(incidentId, { toSeq: 1 });
    if (first?.type !== 'incident.opened') throw new UnreadableRecord(`There is no incident "${incidentId}".`);
    const domain = this.#domains.find(({ id }) => id === first.data.domain);
    if (!domain) throw new UnreadableRecord(`Incident "${incidentId}" needs the domain "${first.data.domain}".`);
    return simulate(incidentId, first, () => openSituation(domain, first.data));
  }

  async #save(incidentId: string, { seq, situation: { setting: _setting, ...snapshot } }: Position): Promise<void> {
    await this.#db
      .insertInto('snapshots')
      .values({ incident_id: incidentId, seq, body: JSON.stringify(snapshot) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

function simulate(incidentId: string, entry: Entry, step: () => Situation): Situation {
  try {
    return step();
  } catch (cause) {
    throw new UnreadableRecord(`The simulator cannot follow entry ${entry.seq} of "${incidentId}": ${cause}`, {
      cause,
    });
  }
}
