import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../protocol/refusal.ts';
import { claimRequest } from '../../service/incidents/claim.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Muster } from '../../service/process/muster.ts';
import type { TemporalLink } from '../../service/process/temporal-link.ts';
import { openGrader } from '../evaluation/grader.ts';
import { Scorer } from '../evaluation/scorer.ts';
import { standingRefusal, textRefusal } from './advisory.ts';
import { judgeAdvisory } from './judge-text.ts';
import { noticeOf, requireAdvisory } from './read.ts';
import type { AdvisoryAction } from './shapes.ts';
import type { AdvisoryWrite, StoredAdvisory } from './store.ts';
import { advisoriesOf } from './store.ts';

const INBOX_POLL_MS = 50;
const INBOX_POLLS = 100;

type AdvisoryRequest = AdvisoryAction & { incidentId: string; advisoryId: string; by: string };

/** Approves, edits, overrules or rejects, and resolves once that is in the record. A retry resolves too. */
export async function actOnAdvisory(
  archive: Archive,
  temporal: Pick<TemporalLink, 'use'>,
  request: AdvisoryRequest,
): Promise<void> {
  const { incidentId, advisoryId, by, ...action } = request;
  const { id, stateVersion, textHash } = action;
  const advisory = await requireAdvisory(archive, incidentId, advisoryId);
  await claimRequest(archive, incidentId, id, { kind: 'advisory', advisoryId, action, by });
  const refuseFor = async (refusal: string | null): Promise<void> => {
    const isRecorded = refusal === null || (await archive.store.records.answers(incidentId, [id])).size > 0;
    if (!isRecorded) throw new Refusal('conflict', `Advisory ${advisoryId} cannot take this. ${refusal}`);
  };

  // The store has the last word. Asking here first spares a hopeless request the judge and the workflow.
  const { head } = (await requireIncident(archive, incidentId)).tip;
  const early = standingRefusal(advisory, head, action) ?? textRefusal(advisory, textHash);
  if (early !== null) return refuseFor(early);
  if (request.action === 'approve') {
    const unread = await temporal.use((muster) => unreadEvidence(muster, incidentId, stateVersion));
    if (unread !== null) return refuseFor(unread);
  }
  const says = [await statementOf(archive, advisory, request)];
  await refuseFor(
    await advisoriesOf(archive.store).write(incidentId, { id: `request:${id}`, advisoryId, stateVersion, says }),
  );
}

/** Evidence that was acknowledged before an approval must have its say first, though the record may not hold it yet. */
async function unreadEvidence(muster: Muster, incidentId: string, stateVersion: number): Promise<string | null> {
  for (let polls = 0; polls < INBOX_POLLS; polls += 1) {
    const pending = await muster.store.requests.pending(incidentId);
    const { head } = (await requireIncident(muster, incidentId)).tip;
    if (head.stateVersion !== stateVersion) {
      return `It is stale: it is for state version ${stateVersion}, and the incident is at ${head.stateVersion}.`;
    }
    if (pending.size === 0) return null;
    await sleep(INBOX_POLL_MS);
  }
  return 'New evidence is still being read. Try again in a moment.';
}

async function statementOf(
  archive: Archive,
  advisory: StoredAdvisory,
  request: AdvisoryRequest,
): Promise<AdvisoryWrite['says'][number]> {
  const { advisoryId, id: requestId, by, textHash } = request;
  const person = { advisoryId, requestId, by };
  switch (request.action) {
    case 'approve':
      return { type: 'advisory.approved', data: { ...person, textHash: textHash ?? '', unscored: request.unscored } };
    case 'overrule':
      return { type: 'advisory.overruled', data: { ...person, textHash: textHash ?? '', reason: request.reason } };
    case 'reject':
      return { type: 'advisory.rejected', data: { ...person, textHash, reason: request.reason } };
    case 'edit': {
      const noticeSeq = request.noticeSeq ?? advisory.revisions.at(-1)?.noticeSeq;
      const first = advisory.revisions[0]?.seq ?? advisory.last.seq;
      const { seq: last } = (await requireIncident(archive, request.incidentId)).tip;
      if (noticeSeq !== undefined && (noticeSeq < first || noticeSeq > last)) {
        throw new Refusal('invalid', `Give "noticeSeq" as an entry from ${first} to ${last}.`);
      }
      const notice = await noticeOf(archive, advisory, noticeSeq);
      if (!notice)
        throw new Refusal('conflict', `This version of the domain has no advisory for ${advisory.audience}.`);
      const scorer = new Scorer(archive, await openGrader(archive.settings, { store: archive.store }));
      const judged = await judgeAdvisory(scorer, notice, request.text, { canRetry: false });
      return {
        type: 'advisory.edited',
        data: { ...person, replaces: textHash, ...(noticeSeq && { noticeSeq }), ...judged },
      };
    }
  }
}
