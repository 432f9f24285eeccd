import { EXTERNAL } from '../../domains/external/domain.ts';
import { describeOutcome } from '../../domains/kit/measures.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import type { Memory, MemoryKind } from '../../protocol/recall.ts';
import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import type { Scenario } from '../../protocol/scenario.ts';

const TEXT_LENGTH = 1_000;
/** How many of the pieces of news that came since the last plan are kept with the next. */
const NEWS_KEPT = 5;
/** A fleet can have several questions open at once, and they are answered in any order. */
const QUESTIONS_SEARCHED = 200;

/** `about` is for people alone, since it may repeat any evidence. */
export type Remembered = Memory & { about: string };

/** The entries of these types that come before the one at hand, newest first. */
export type Earlier = <Type extends EntryType>(types: Type[], limit: number) => Promise<Entry<Type>[]>;

const line = (text: string): string => text.replace(/\p{Cc}+/gu, ' ').slice(0, TEXT_LENGTH);

/** What is worth finding again in an entry, if anything. It reads only the record, so memory can be rebuilt from records. */
export async function memoryOf(
  incident: { id: string; name: string; domain: string },
  entry: Entry,
  earlier: Earlier,
): Promise<Remembered | null> {
  const memory = (kind: MemoryKind, text: string, about = '', topic: string = entry.type): Remembered => ({
    ...{ incidentId: incident.id, seq: entry.seq, at: entry.at, kind, topic },
    text: line(text),
    about: line(about),
  });
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted': {
      const isBookkeeping = entry.type === 'evidence.noted' && entry.data.source === 'system';
      return isBookkeeping ? null : memory('report', entry.data.summary, '', `evidence:${entry.data.evidence.kind}`);
    }
    case 'plan.committed': {
      const before = await earlier(['state.bumped', 'plan.committed'], NEWS_KEPT);
      const lastPlan = before.findIndex(({ type }) => type === 'plan.committed');
      const news = before.slice(0, lastPlan < 0 ? undefined : lastPlan).map(({ data }) => data.summary);
      const about = news.length > 0 ? `${incident.name}, after: ${news.join(' ')}` : incident.name;
      return memory(
        'decision',
        `${entry.data.basis === 'agreement' ? 'Agreed' : 'Chosen'}: ${entry.data.summary}`,
        about,
      );
    }
    case 'escalation.decided': {
      const { by, choice, reason, escalationId } = entry.data;
      const raised = await earlier(['escalation.raised'], QUESTIONS_SEARCHED);
      const question = raised.find(({ data }) => data.escalationId === escalationId)?.data;
      const chosen = question?.options.find(({ id }) => id === choice)?.label ?? choice;
      const asked = question?.reason.slice(0, TEXT_LENGTH / 2) ?? '';
      return memory('decision', `${by} chose ${choice}: ${reason}`, `${incident.name}. ${asked} Chosen: ${chosen}`);
    }
    case 'incident.closed': {
      const [opened] = await earlier(['incident.opened'], 1);
      // Every process must word a memory alike, whichever of a user's own domains it has loaded.
      const domain = [...BUILT_IN_DOMAINS, EXTERNAL].find(({ id }) => id === incident.domain);
      const figures = describeOutcome(entry.data.outcome, domain?.measures?.(opened?.data.scenario as Scenario));
      return memory('outcome', [`${incident.name} ended.`, ...figures].join(' '));
    }
    default:
      return null;
  }
}
