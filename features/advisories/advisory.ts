import type { Topic } from '../../domains/kit/notice.ts';
import { hashOf, sameJson } from '../../protocol/canonical.ts';
import type { Entry, Statement } from '../../protocol/record/entry.ts';
import type { Head } from '../../protocol/record/head.ts';
import type { Score } from '../evaluation/score.ts';
import { advisoryDataSchemas } from './entries.ts';
import { ADVISORY_LIMITS } from './limits.ts';

export type AdvisoryType = keyof typeof advisoryDataSchemas;
export type AdvisoryStatement = Statement<AdvisoryType>;

export interface Revision {
  seq: number;
  by: string;
  /** The kind of agent, or `person`. */
  kind: string;
  text: string;
  textHash: string;
  policy: string;
  judge: string;
  scores: Score[];
  /** No judge read the words, so what passed did so without them. */
  unread?: true | undefined;
  /** The entry whose notice it was judged against, if not that of the first draft. */
  noticeSeq?: number | undefined;
  /** A person let this text go forward, though it was held. */
  overruled?: { seq: number; at: string; by: string; reason: string } | undefined;
}

/** An advisory as the record has it. Whether it is stale follows from the head, so no bump can miss one. */
export interface Advisory {
  id: string;
  audience: string;
  topic: Topic;
  stateVersion: number;
  /** `redrafting` has failed the policy once, and waits for its second draft. */
  stage: 'redrafting' | 'held' | 'pending' | 'approved' | 'rejected';
  /** Why it is held, was held until a person overruled that, or was rejected. */
  reason: string | null;
  revisions: Revision[];
  /** Its latest entry. `by` is the person who approved or rejected it. */
  last: { seq: number; at: string; by: string | null };
}

export type AdvisoryStatus = Advisory['stage'] | 'stale';

export function isAdvisory<Given extends Statement>(entry: Given): entry is Given & AdvisoryStatement {
  return Object.hasOwn(advisoryDataSchemas, entry.type);
}

export function statusOfAdvisory({ stage, stateVersion }: Advisory, head: Head): AdvisoryStatus {
  const settled = stage === 'approved' || stage === 'rejected';
  return settled || (stateVersion === head.stateVersion && !head.closed) ? stage : 'stale';
}

export function criteriaWith(verdict: Score['verdict'], scores: Score[]): string[] {
  return scores.filter((score) => score.verdict === verdict).map(({ criterion }) => criterion);
}

/** Why a text with these scores may not be offered for approval, or null if it may. */
export function objectionTo({ scores, unread }: Pick<Revision, 'scores' | 'unread'>): string | null {
  const failures = scores.filter(({ verdict }) => verdict === 'fail');
  if (failures.length > 0) {
    return failures.map(({ criterion, explanation }) => `It fails ${criterion}. ${explanation}`).join(' ');
  }
  const unscored = scores.filter(({ verdict }) => verdict === 'unscored');
  const why = unscored[0]?.explanation ?? 'The policy has no criterion for advisories.';
  if (unscored.length === scores.length) return `Nothing in it was scored. ${why}`;
  return unread ? `No judge checked it for ${criteriaWith('unscored', scores).join(', ')}. ${why}` : null;
}

/** Why this entry may not come next, or null if it may. The store and `muster verify` both ask this. */
export function advisoryRefusal(before: Advisory | undefined, head: Head, next: AdvisoryStatement): string | null {
  const { type, data } = next;
  const refusal = standingRefusal(before, head, next);
  if (refusal !== null) return refusal;
  if ('text' in data && data.textHash !== hashOf(data.text)) return 'Its hash is not the hash of its text.';
  const latest = before?.revisions.at(-1);
  switch (type) {
    case 'advisory.drafted': {
      const isDue = !before || (before.stage === 'redrafting' && before.revisions.length < ADVISORY_LIMITS.drafts);
      return isDue ? null : 'It is not waiting for a draft.';
    }
    case 'advisory.held':
      return !before || before.stage === 'redrafting' ? null : 'Nothing calls for holding it.';
    case 'advisory.edited':
      if (!before) return 'It was never drafted.';
      if (before.revisions.length >= ADVISORY_LIMITS.revisions) return 'It has been edited too often. Reject it.';
      return textRefusal(before, data.replaces);
    case 'advisory.rejected':
      if (!before) return 'It was never drafted.';
      return textRefusal(before, data.textHash);
    case 'advisory.overruled':
      if (before?.stage !== 'held') return 'It is not held.';
      return latest ? textRefusal(before, data.textHash) : 'It has no text. Write one, or reject it.';
    case 'advisory.approved': {
      if (!before || !latest || before.stage !== 'pending') return 'It has not passed the safety policy.';
      const unscored = criteriaWith('unscored', latest.scores);
      // Whoever overruled has answered for them already.
      const answeredFor =
        sameJson(data.unscored.toSorted(), unscored.toSorted()) || (latest.overruled && data.unscored.length === 0);
      const advice = `Give "unscored" as ${JSON.stringify(unscored)}: the criteria that the judge left for you to check.`;
      return textRefusal(before, data.textHash) ?? (answeredFor ? null : advice);
    }
  }
}

export function textRefusal({ revisions }: Advisory, textHash: string | null): string | null {
  return textHash === (revisions.at(-1)?.textHash ?? null) ? null : 'Its text has changed. Read the new one first.';
}

/** What rules out anything more for this advisory at this state version, whatever its text. */
export function standingRefusal(
  before: Advisory | undefined,
  head: Head,
  { stateVersion }: { stateVersion: number },
): string | null {
  if (before?.stage === 'approved' || before?.stage === 'rejected') {
    return `${before.last.by} has already ${before.stage} it.`;
  }
  if (head.closed) return 'It is stale: the incident is closed.';
  const drafted = before?.stateVersion ?? stateVersion;
  if (drafted !== head.stateVersion) {
    return `It is stale: it is for state version ${drafted}, and the incident is at ${head.stateVersion}.`;
  }
  return stateVersion === drafted ? null : `It is for state version ${drafted}, not ${stateVersion}.`;
}

/** The entry must be one that `advisoryRefusal` allows. */
export function advisoryAfter(before: Advisory | undefined, entry: Entry<AdvisoryType>): Advisory {
  const { seq, at, stateVersion } = entry;
  const advisory = { ...(before ?? opened(entry)), stateVersion, last: { seq, at, by: null } };
  switch (entry.type) {
    case 'advisory.drafted':
    case 'advisory.edited': {
      const { text, textHash, policy, judge, scores, unread } = entry.data;
      const [by, kind] = 'by' in entry.data ? [entry.data.by, 'person'] : [entry.data.agent, entry.data.kind];
      const noticeSeq = entry.type === 'advisory.edited' && entry.data.noticeSeq;
      const extras = { ...(unread && { unread }), ...(noticeSeq && { noticeSeq }) };
      const revision = { seq, by, kind, text, textHash, policy, judge, scores, ...extras };
      const revisions = [...advisory.revisions, revision];
      const reason = objectionTo(revision);
      const failed = entry.type === 'advisory.drafted' ? 'redrafting' : 'held';
      return { ...advisory, revisions, reason, stage: reason === null ? 'pending' : failed };
    }
    case 'advisory.held':
      return { ...advisory, stage: 'held', reason: entry.data.reason };
    case 'advisory.overruled': {
      const overruled = { seq, at, by: entry.data.by, reason: entry.data.reason };
      const revisions = advisory.revisions.map((one, index, all) =>
        index < all.length - 1 ? one : { ...one, overruled },
      );
      return { ...advisory, revisions, stage: 'pending' };
    }
    case 'advisory.approved':
      return { ...advisory, stage: 'approved', last: { seq, at, by: entry.data.by } };
    case 'advisory.rejected':
      return { ...advisory, stage: 'rejected', reason: entry.data.reason, last: { seq, at, by: entry.data.by } };
  }
}

function opened({ data }: AdvisoryStatement): Omit<Advisory, 'stateVersion' | 'last'> {
  if (!('topic' in data)) throw new Error(`The advisory "${data.advisoryId}" was never drafted.`);
  const { advisoryId: id, audience, topic } = data;
  return { id, audience, topic, stage: 'redrafting', reason: null, revisions: [] };
}
