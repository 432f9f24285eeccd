import type { Notice } from '../advisory.ts';
import { planInForce } from '../record/ledger.ts';
import type { Situation } from '../record/situation.ts';
import { sharedView } from '../view.ts';

/** All that the author of an advisory is given, so that nothing undisclosed can reach the public. */
export function noticeFor(situation: Situation, audience: string): Notice | null {
  const { advisories } = situation.setting.domain;
  const commit = planInForce(situation);
  if (!commit || !advisories?.audiences.includes(audience)) return null;
  return advisories.notice(sharedView(situation), commit.plan, audience);
}
