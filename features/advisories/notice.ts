import type { Notice } from '../../domains/kit/notice.ts';
import { defineJob } from '../../protocol/job.ts';
import { planInForce } from '../../protocol/record/ledger.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import { sharedView } from '../../protocol/view.ts';

/** All that the author of an advisory is given, so that nothing undisclosed can reach the public. */
export function noticeFor(situation: Situation, audience: string): Notice | null {
  const { advisories } = situation.setting.domain;
  const commit = planInForce(situation);
  if (!commit || !advisories?.audiences.includes(audience)) return null;
  return advisories.notice(sharedView(situation), commit.plan, audience);
}

export const noticeJob = defineJob(import.meta.url, noticeFor);

/** The same with the evidence that has only been noted. A draft cannot use that, since it may arrive while one is written. */
export const latestNoticeJob = defineJob(
  import.meta.url,
  function latestNoticeFor(situation: Situation, audience: string) {
    return noticeFor({ ...situation, world: latestWorld(situation) }, audience);
  },
);
