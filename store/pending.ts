import { type Entry, requestAnsweredBy } from '../protocol/record/entry.ts';
import type { Head } from '../protocol/record/head.ts';
import { lapseOf, type Request } from '../protocol/request.ts';
import type { Database } from './tables.ts';

const ENDS_REQUESTS: Entry['type'][] = ['escalation.decided', 'escalation.withdrawn', 'incident.closed'];

/** The requests that wait for a result, in order of arrival: all of them, or those among `ids`. */
export async function findPending(db: Database, incidentId: string, ids?: string[]): Promise<Map<string, Request>> {
  if (ids?.length === 0) return new Map();
  const rows = await db
    .selectFrom('requests')
    .select(['id', 'body'])
    .where('incident_id', '=', incidentId)
    .where('pending', 'is not', null)
    .$if(ids !== undefined, (query) => query.where('id', 'in', ids ?? []))
    .orderBy('pending')
    .orderBy('id')
    .execute();
  return new Map(rows.map(({ id, body }) => [id, JSON.parse(body)]));
}

/** Ends the wait of the requests that these entries answer, and of those that they leave with nothing to act on. */
export async function settleWithin(tx: Database, incidentId: string, entries: Entry[], head: Head): Promise<void> {
  const answered = entries.flatMap((entry) => (isByPerson(entry) && requestAnsweredBy(entry)) || []);
  if (answered.length > 0) await settle(tx, incidentId, answered, null);
  if (!entries.some(({ type }) => ENDS_REQUESTS.includes(type))) return;
  for (const [id, request] of await findPending(tx, incidentId)) {
    const lapse = lapseOf(request, head);
    if (lapse !== null) await settle(tx, incidentId, [id], lapse);
  }
}

export async function settle(db: Database, incidentId: string, ids: string[], refusal: string | null): Promise<void> {
  await db
    .updateTable('requests')
    .set({ pending: null, refusal })
    .where('incident_id', '=', incidentId)
    .where('id', 'in', ids)
    .where('pending', 'is not', null)
    .execute();
}

function isByPerson({ data }: Entry): boolean {
  return 'by' in data;
}
