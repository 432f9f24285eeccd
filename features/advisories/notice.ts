import type { Notice } from '../../domains/kit/notice.ts';
import { defineJob } from '../../protocol/job.ts';
import { planInForce } from '../../protocol/record/ledger.ts';
import type { Situation } from '../../protocol/record/situation.ts';
import { sharedView } from '../../protocol/view.ts';

/** All that the author of an advisory is given, so that nothing undisclosed can reach the public. */
export function noticeFor(situation: Situation, audience: string): Notice | null {
  const { advisories } = situation.setting.domain;
  const commit = planInForce(situation);
  if (!commit || !advisories?.audiences.includes(audience)) return null;
  return advisories.notice(sharedView(situation), commit.plan, audience);
}

export const noticeJob = defineJob(import.meta.url, noticeFor);
