import type { Entry } from '../../protocol/record/entry.ts';
import { deadlineOf } from '../../protocol/standing-instruction.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { Archive } from '../process/archive.ts';
import type { Attention, Call } from '../shapes/list.ts';
import { RecordCache } from './cache.ts';

const INCIDENTS_SHOWN = 50;

const cachedCalls = new RecordCache<Call[]>(1_000);

export async function needsAttention(archive: Archive): Promise<Attention> {
  const { incidents } = archive.store;
  const waiting = await incidents.waiting({ limit: INCIDENTS_SHOWN });
  const calls = await Promise.all(waiting.map((incident) => callsOf(archive, incident)));
  return { waiting: (await incidents.counts({ withForks: false }))['awaiting-human'], calls: calls.flat() };
}

/** The open escalations of every incident. */
export async function openCalls(archive: Archive): Promise<Call[]> {
  const waiting = await archive.store.incidents.waiting({});
  return (await Promise.all(waiting.map((incident) => callsOf(archive, incident)))).flat();
}

/** An incident's open escalations, without running its simulator. */
function callsOf(archive: Archive, { id, name, tip }: StoredIncident): Promise<Call[]> {
  const open = tip.head.openEscalations;
  return cachedCalls.get(archive, [id, ...open], async () => {
    const calls: Call[] = [];
    const [opened] = await archive.store.records.read(id, { toSeq: 1 });
    const scan = { after: 0, before: tip.seq + 1, order: 'desc', types: ['escalation.raised'], limit: 1 } as const;
    for (let before: number = scan.before; calls.length < open.length; ) {
      const [entry] = await archive.store.lookups.entries(id, { ...scan, before });
      if (entry?.type !== 'escalation.raised') break;
      before = entry.seq;
      if (open.includes(entry.data.escalationId)) calls.push(callOf({ id, name }, entry, opened));
    }
    return calls;
  });
}

/** `opened` is the record's first entry. */
export function callOf(
  { id, name }: { id: string; name: string },
  entry: Entry<'escalation.raised'>,
  opened: Entry | undefined,
): Call {
  const { escalationId, subject, cause, reason } = entry.data;
  const raised = { stateVersion: entry.stateVersion, raisedAt: entry.at };
  const unanswered = opened?.type === 'incident.opened' ? deadlineOf(opened.data, { ...entry.data, ...raised }) : null;
  return { incidentId: id, name, escalationId, subject, cause, reason, ...raised, unanswered };
}
