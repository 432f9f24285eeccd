import type { Status } from '../../protocol/record/head.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { Archive } from '../process/archive.ts';
import { waitingReason } from '../resuming/home.ts';
import { type IncidentList, type IncidentRow, type ListQuery, NEEDS, type Need } from '../shapes/list.ts';
import { standingOf } from './standing.ts';

const STATUS_OF: Record<Need, Status> = {
  waiting: 'awaiting-human',
  retrying: 'negotiating',
  negotiating: 'negotiating',
  agreed: 'agreed',
  closed: 'closed',
};

export async function listIncidents(archive: Archive, query: ListQuery): Promise<IncidentList> {
  const { store } = archive;
  const workers = await store.workers.alive();
  const from = query.cursor === undefined ? undefined : readCursor(query.cursor);
  const [retrying, byStatus] = await Promise.all([store.lookups.retrying(), store.incidents.counts()]);
  const counts = {
    waiting: byStatus['awaiting-human'],
    retrying: retrying.length,
    negotiating: Math.max(0, byStatus.negotiating - retrying.length),
    agreed: byStatus.agreed,
    closed: byStatus.closed,
  };
  const rows: IncidentRow[] = [];
  for (const need of NEEDS.slice(from ? NEEDS.indexOf(from.need) : 0)) {
    if ((query.need ?? need) !== need || counts[need] === 0 || rows.length > query.limit) continue;
    const found = await store.incidents.list({
      status: STATUS_OF[need],
      only: need === 'retrying' ? retrying : undefined,
      except: need === 'negotiating' ? retrying : undefined,
      below: from?.need === need ? from : undefined,
      limit: query.limit + 1 - rows.length,
    });
    for (const incident of found) rows.push(rowOf(incident, need, await waitingReason(archive, incident, workers)));
  }
  const last = rows.length > query.limit ? rows[query.limit - 1] : undefined;
  const next = last ? Buffer.from(`${last.need} ${last.openedAt} ${last.id}`).toString('base64url') : null;
  return { incidents: rows.slice(0, query.limit), counts, next };
}

function rowOf(incident: StoredIncident, need: Need, waiting: string | null): IncidentRow {
  const { tip, agentKinds, openedAt, updatedAt } = incident;
  return {
    ...standingOf(incident, tip.seq, tip.head),
    need,
    waiting,
    round: tip.head.lastRound,
    agentKinds,
    openedAt,
    updatedAt,
  };
}

function readCursor(cursor: string): Pick<IncidentRow, 'need' | 'openedAt' | 'id'> {
  const [name, openedAt, id] = Buffer.from(cursor, 'base64url').toString().split(' ');
  const need = NEEDS.find((known) => known === name);
  if (!need || !openedAt || !id) throw new Refusal('invalid', 'cursor: give the "next" of the page before.');
  return { need, openedAt, id };
}
