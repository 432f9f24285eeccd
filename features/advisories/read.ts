import type { Notice } from '../../domains/kit/notice.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Match } from '../../service/shapes/list.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import { wordingOf } from './entries.ts';
import { latestNoticeJob, noticeJob } from './notice.ts';
import type { Advisory, AdvisoryList, AdvisoryQuery, AdvisoryUpdate, Audiences } from './shapes.ts';
import type { StoredAdvisory } from './store.ts';
import { advisoriesOf } from './store.ts';

export async function listAdvisories(
  archive: Archive,
  { incident, seq, open, limit }: AdvisoryQuery,
): Promise<AdvisoryList> {
  if (incident !== undefined) await requireSeq(archive, incident, seq);
  else if (seq !== undefined)
    throw new Refusal('invalid', 'An entry belongs to one incident. Give "incident" with "seq".');
  const advisories = advisoriesOf(archive.store);
  const range = { incidentId: incident, open, limit: limit + 1 };
  const found =
    incident === undefined || seq === undefined
      ? await advisories.list(range)
      : await advisories.listAt(incident, seq, (await archive.store.ledgers.at(incident, { seq })).head, range);
  return { advisories: found.slice(0, limit).map(shown), more: found.length > limit };
}

export async function requireAdvisory(archive: Archive, incidentId: string, id: string): Promise<StoredAdvisory> {
  await requireIncident(archive, incidentId);
  const advisory = await advisoriesOf(archive.store).find(incidentId, id);
  if (!advisory) throw new Refusal('not-found', `Incident "${incidentId}" has no advisory "${id}".`);
  return advisory;
}

/** The notice that an advisory's latest text rests on or, with `seq`, the one that an update at that entry has. */
export function noticeOf(
  { simulators }: Archive,
  { incidentId, audience, revisions, last }: StoredAdvisory,
  seq = revisions.at(-1)?.noticeSeq,
): Promise<Notice | null> {
  const at = { seq: seq ?? revisions[0]?.seq ?? last.seq };
  return simulators.run(seq === undefined ? noticeJob : latestNoticeJob, incidentId, audience, { at, lane: 'reading' });
}

/** Hazards spread and rides leave while the state version stays, so an advisory can fall behind without going stale. */
export async function updateOf(archive: Archive, incidentId: string, id: string): Promise<AdvisoryUpdate> {
  const advisory = await requireAdvisory(archive, incidentId, id);
  const { seq, head } = (await requireIncident(archive, incidentId)).tip;
  const unchanged = { seq, news: [], text: null };
  if (head.closed || head.stateVersion !== advisory.stateVersion) return unchanged;
  // A queue asks this of every advisory in it, and most of their worlds have stood still.
  const after = advisory.revisions.at(-1)?.noticeSeq ?? advisory.revisions[0]?.seq ?? advisory.last.seq;
  const since = {
    after,
    before: seq + 1,
    order: 'desc',
    types: ['time.advanced', 'evidence.noted'],
    limit: 1,
  } as const;
  if ((await archive.store.lookups.entries(incidentId, since)).length === 0) return unchanged;
  const [then, now] = await Promise.all([noticeOf(archive, advisory), noticeOf(archive, advisory, seq)]);
  if (!then || !now || wordingOf(then) === wordingOf(now)) return unchanged;
  return { seq, news: now.facts.filter((fact) => !then.facts.includes(fact)), text: wordingOf(now) };
}

/** For search, by the id that an advisory has in each incident. */
export async function findAdvisories(archive: Archive, id: string, limit: number): Promise<Match[]> {
  const found = await advisoriesOf(archive.store).list({ id, limit });
  return found.map(({ id, audience, incidentId, incidentName, last }) => ({
    kind: 'advisory',
    id,
    label: `For ${audience}, in ${incidentName} (${incidentId})`,
    incidentId,
    seq: last.seq,
  }));
}

export function shown({ stage: _stage, ...advisory }: StoredAdvisory): Advisory {
  return advisory;
}

export async function audiencesOf(archive: Archive, incidentId: string): Promise<Audiences> {
  const { afterCommit } = (await requireIncident(archive, incidentId)).setup;
  return (afterCommit?.advisories as Audiences | undefined) ?? { audiences: [] };
}
