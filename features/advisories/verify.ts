import { sameJson } from '../../protocol/canonical.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { planInForce } from '../../protocol/record/ledger.ts';
import type { Situation } from '../../protocol/record/situation.ts';
import type { Before } from '../../protocol/verify/before.ts';
import type { RecordExtension } from '../../protocol/verify/extension.ts';
import { demand } from '../../protocol/verify/failure.ts';
import { type Advisory, type AdvisoryType, advisoryAfter, advisoryRefusal, isAdvisory } from './advisory.ts';
import { advisoryDataSchemas, advisoryIdOf, wordingOf } from './entries.ts';
import { noticeFor } from './notice.ts';

export const advisoryEntries: RecordExtension = {
  schemas: advisoryDataSchemas,
  startCheck() {
    const advisories = new Map<string, Advisory>();
    return (entry, before, situation) => {
      if (!isAdvisory(entry)) return;
      const { advisoryId } = entry.data;
      advisories.set(advisoryId, checkAdvisory(entry, advisories.get(advisoryId), before, situation));
    };
  },
};

/** Gives the advisory as this entry leaves it. The scores are taken as written, since no judge is at hand. */
function checkAdvisory(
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
