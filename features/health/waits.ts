import type { Head } from '../../protocol/record/head.ts';
import { PERSON } from '../../protocol/seat.ts';
import type { Archive } from '../../service/process/archive.ts';
import { heldSeats } from '../../service/seats/held.ts';
import type { Database } from '../../store/tables.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    waits: { incident_id: string; kind: string; subject: string; since: string };
  }
}

/** A round that writes nothing for this long is stuck. It is more than a turn takes by default, retries included. */
const SILENCE_MS = 180_000;

export interface Wait {
  /** `overtaken` lasts for as long as evidence keeps overtaking even protected rounds. */
  kind: 'plan' | 'round' | 'escalation' | 'overtaken';
  subject: string;
}

interface StuckRound {
  incidentId: string;
  round: number;
  why: 'silent' | 'overtaken';
  since: string;
}

/** What an incident waits for. A pause is deliberate, so it stops the clocks of the plan and the round. */
function waitsOf(head: Head | null): Wait[] {
  if (!head || head.closed) return [];
  const waits = head.openEscalations.map((subject): Wait => ({ kind: 'escalation', subject }));
  if (head.paused) return waits;
  if (!head.settled) waits.push({ kind: 'plan', subject: '' });
  if (head.openRound !== null) waits.push({ kind: 'round', subject: String(head.openRound) });
  if (head.stuck) waits.push({ kind: 'overtaken', subject: '' });
  return waits;
}

/** Starts and ends waits as an incident's head moves, and gives the seconds that each ended one took. */
export async function moveWaits(
  tx: Database,
  incidentId: string,
  { from, to, at }: { from: Head | null; to: Head; at: string },
): Promise<Map<Wait['kind'], number>> {
  const [before, after] = [waitsOf(from), waitsOf(to)];
  const notIn = (others: Wait[]) => (wait: Wait) =>
    !others.some(({ kind, subject }) => kind === wait.kind && subject === wait.subject);
  const took = new Map<Wait['kind'], number>();
  for (const wait of before.filter(notIn(after))) {
    const ended = await tx
      .deleteFrom('waits')
      .where((where) => where.and({ incident_id: incidentId, ...wait }))
      .returning('since')
      .executeTakeFirst();
    if (ended) took.set(wait.kind, Math.max(0, Date.parse(at) - Date.parse(ended.since)) / 1000);
  }
  const begun = after.filter(notIn(before)).map((wait) => ({ incident_id: incidentId, ...wait, since: at }));
  if (begun.length > 0) await tx.insertInto('waits').values(begun).execute();
  return took;
}

/** What the open incidents wait for, and since when. */
class Waits {
  readonly #db: Database;
  /** The incidents in which a person is taking a turn. That may take long, and is no fault. */
  readonly #withPeople: string[];

  constructor(db: Database, withPeople: string[]) {
    this.#db = db;
    this.#withPeople = withPeople;
  }

  async oldest(kind: Wait['kind']): Promise<string | null> {
    const row = await this.#db
      .selectFrom('waits')
      .select((wait) => wait.fn.min('since').as('since'))
      .where('kind', '=', kind)
      .$if(kind === 'plan' && this.#withPeople.length > 0, (query) =>
        query.where('incident_id', 'not in', this.#withPeople),
      )
      .executeTakeFirst();
    return row?.since ?? null;
  }

  /** Oldest first. */
  async stuckRounds(nowMs: number, limit: number): Promise<StuckRound[]> {
    const silentSince = new Date(nowMs - SILENCE_MS).toISOString();
    const rows = await this.#db
      .selectFrom('waits')
      .innerJoin('incidents', 'incidents.id', 'waits.incident_id')
      .select(['incident_id', 'kind', 'since', 'head'])
      .where((where) =>
        where('kind', '=', 'overtaken').or(
          where.and([
            where('kind', '=', 'round'),
            where('updated_at', '<', silentSince),
            where('since', '<', silentSince),
            ...(this.#withPeople.length > 0 ? [where('incident_id', 'not in', this.#withPeople)] : []),
          ]),
        ),
      )
      .orderBy('since')
      .limit(limit)
      .execute();
    return rows.map(({ incident_id, kind, since, head }) => ({
      incidentId: incident_id,
      round: (JSON.parse(head) as Head).lastRound,
      why: kind === 'round' ? 'silent' : 'overtaken',
      since,
    }));
  }

  async openIncidents(): Promise<{ status: string; count: number }[]> {
    const rows = await this.#db
      .selectFrom('incidents')
      .select((row) => ['status' as const, row.fn.countAll().as('count')])
      .where('status', '!=', 'closed')
      .where('forked_from', 'is', null)
      .groupBy('status')
      .execute();
    return rows.map(({ status, count }) => ({ status, count: Number(count) }));
  }
}

export async function waitsIn(archive: Archive, nowMs: number): Promise<Waits> {
  const withPeople: string[] = [];
  for (const incident of await archive.store.incidents.seating(PERSON)) {
    const seats = await heldSeats(archive, incident);
    // One that is long overdue should have been ended for them.
    if (seats.some(({ turn }) => turn && !turn.ended && nowMs < Date.parse(turn.dueAt) + SILENCE_MS))
      withPeople.push(incident.id);
  }
  return new Waits(archive.store.db, withPeople);
}
