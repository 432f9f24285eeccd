import { advisoryIdOf, wordingOf } from '../advisory.ts';
import { sameJson } from '../canonical.ts';
import { noticeFor } from '../checks/notice.ts';
import { type Advisory, type AdvisoryType, advisoryAfter, advisoryRefusal } from '../record/advisories.ts';
import type { Entry } from '../record/entry.ts';
import { planInForce } from '../record/ledger.ts';
import type { Situation } from '../record/situation.ts';
import type { Before } from './before.ts';
import { demand } from './failure.ts';

/** Gives the advisory as this entry leaves it. The scores are taken as written, since no judge is at hand. */
export function checkAdvisory(
  entry: Entry<AdvisoryType>,
  advisory: Advisory | undefined,
  { ledger }: Before,
  situation: Situation | null,
): Advisory {
  const { advisoryId } = entry.data;
  const refusal = advisoryRefusal(advisory, ledger.head, entry);
  demand(refusal === null, `advisory ${advisoryId} does not allow it. ${refusal?.replace(/\.$/, '')}`);
  if ('topic' in entry.data) {
    const { audience, topic } = entry.data;
    demand(planInForce(ledger), 'no plan is in force to advise on');
    demand(advisoryId === advisoryIdOf(entry.stateVersion, audience), 'its id is not that of its audience and version');
    const notice = situation && noticeFor(situation, audience);
    demand(!situation || sameJson(topic, notice?.topic), 'the simulator gives no such advisory');
    if (notice && entry.type === 'advisory.drafted' && entry.data.kind === 'rules') {
      demand(entry.data.text === wordingOf(notice), 'its text is not the one that the rules give');
    }
  }
  return advisoryAfter(advisory, entry);
}
