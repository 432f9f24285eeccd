import type { Archive } from '../process/archive.ts';
import { installationName } from '../process/muster.ts';
import type { Match } from '../shapes/list.ts';

export const MATCHES_PER_KIND = 10;

/** As much of a plan hash as the console and the terminal show. */
const PLAN_PREFIX = /^[0-9a-f]{7,64}$/;

export async function search(archive: Archive, text: string): Promise<Match[]> {
  const hex = text.toLowerCase();
  const found = await Promise.all([
    findWorkflow(archive, text),
    findEvidence(archive, text),
    findPlans(archive, hex),
    findSpan(archive, hex),
    archive.store.incidents
      .named(text, MATCHES_PER_KIND)
      .then((rows) => rows.map(({ id, name }): Match => ({ kind: 'incident', id, label: name, incidentId: id }))),
  ]);
  return found.flat();
}

export async function markIfFork({ store }: Archive, match: Match): Promise<Match> {
  const incident = match.incidentId === null ? undefined : await store.incidents.find(match.incidentId);
  const fork = incident?.setup.fork;
  return fork ? { ...match, forkedFrom: fork.from.incidentId } : match;
}

export async function findWorkflow(archive: Archive, id: string): Promise<Match[]> {
  const [, installation, incidentId = '', digits] = id.match(/^([^/]+)\/([^/]+)(?:\/round-(\d+))?$/) ?? [];
  const incident = installation === installationName(archive) && (await archive.store.incidents.find(incidentId));
  if (!incident || Number(digits ?? 0) > incident.tip.head.lastRound) return [];
  const label = digits ? `Round ${digits} of ${incident.name}` : incident.name;
  return [{ kind: 'workflow', id, label, incidentId, ...(digits && { round: Number(digits) }) }];
}

async function findEvidence({ store }: Archive, id: string): Promise<Match[]> {
  return (await store.lookups.evidence(id, MATCHES_PER_KIND)).map(({ incidentId, entry }) => ({
    kind: 'evidence',
    id,
    label: ('summary' in entry.data && entry.data.summary) || id,
    incidentId,
    seq: entry.seq,
  }));
}

async function findPlans({ store }: Archive, prefix: string): Promise<Match[]> {
  if (!PLAN_PREFIX.test(prefix)) return [];
  const matches = (await store.planMentions.startingWith(prefix, MATCHES_PER_KIND)).map(
    async ({ planHash: id, incidentId, seq }): Promise<Match> => {
      const [entry] = await store.records.read(incidentId, { afterSeq: seq - 1, toSeq: seq });
      const label = (entry && 'summary' in entry.data && entry.data.summary) || 'An option of an escalation';
      return { kind: 'plan', id, label, incidentId, seq, ...(entry?.round && { round: entry.round }) };
    },
  );
  return Promise.all(matches);
}

async function findSpan({ store }: Archive, id: string): Promise<Match[]> {
  if (!/^([0-9a-f]{16}){1,2}$/.test(id)) return [];
  const kind = id.length === 16 ? 'span' : 'trace';
  const span =
    kind === 'span' ? await store.spans.find(id) : (await store.spans.list({ traceId: id }, { limit: 1 })).spans[0];
  if (!span) return [];
  const { name, traceId, incidentId, round } = span;
  const label = kind === 'span' ? name : `The trace of ${round ? `round ${round}` : 'the incident'}`;
  return [{ kind, id, label, incidentId, traceId, ...(round && { round }) }];
}
