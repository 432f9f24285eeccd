import { sameJson } from '../canonical.ts';
import { scriptLeft } from '../checks/advance.ts';
import { arrivalsLeft } from '../checks/arrival.ts';
import type { Entry } from '../record/entry.ts';
import { scriptedRound } from '../record/ledger.ts';
import type { Situation } from '../record/situation.ts';
import type { ScriptItem } from '../scenario.ts';
import type { Before } from './before.ts';
import { demand } from './failure.ts';

/** The script is in the record, so scripted evidence can be neither made up nor left out. */
export function checkScript(entry: Entry, situation: Situation, { queued, closing }: Before): void {
  const demandNoneLeft = (isDue: (item: ScriptItem) => boolean): void => {
    const arrivals = arrivalsLeft(situation).flatMap((one) => ('evidence' in one ? one : []));
    const skipped = closing ? undefined : [...scriptLeft(situation), ...arrivals].find(isDue);
    demand(!skipped, `the scripted evidence "${skipped?.evidence.id}" is missing before it`);
  };
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected':
    case 'evidence.queued': {
      const { evidence, source } = entry.data;
      const arrival = arrivalsLeft(situation).find(({ id }) => id === evidence.id);
      const isListed = arrival && 'evidence' in arrival && sameJson(evidence, arrival.evidence);
      demand(source !== 'fork' || isListed, "its evidence is not in the fork's opening");
      if (source !== 'script') break;
      demand(!situation.setting.opening.fork?.offScript.includes(evidence.id), "it is not in this fork's script");
      const scripted = situation.setting.scenario.script.find((item) => item.evidence.id === evidence.id);
      demand(sameJson(evidence, scripted?.evidence), 'its evidence is not in the script');
      break;
    }
    case 'exchange.ended':
    case 'plan.committed':
      demandNoneLeft(
        ({ after, evidence }) =>
          entry.round !== null &&
          after?.round === scriptedRound(situation) &&
          after.exchange <= situation.discussion.exchanges &&
          !queued.some((held) => held.evidence.id === evidence.id),
      );
      break;
    case 'time.advanced':
      demandNoneLeft(({ atSeconds = Infinity }) => atSeconds < entry.data.toSeconds);
      break;
    case 'incident.closed':
      demandNoneLeft(() => true);
      break;
  }
}
