import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import type { Archive } from '../../service/process/archive.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import { briefedWorldJob } from './jobs.ts';
import { concerns, decisions, news, outcome, plan, reports, type Sources, standing, tasks } from './sections.ts';
import type { Briefing } from './shapes.ts';

/** What matters most comes first. */
const SECTIONS = {
  Situation: standing,
  'Waiting for a person': decisions,
  'Most pressing': concerns,
  'How it ended': outcome,
  Plan: plan,
  Tasks: tasks,
  Reports: reports,
  'Latest news': news,
};

/** A situation brief for people. No model writes it: each statement is made from the entries that it points to. */
export async function briefingAt(
  archive: Archive,
  id: string,
  asked: number | undefined,
  more: Record<string, typeof plan> = {},
): Promise<Briefing> {
  const { store, simulators } = archive;
  const { seq } = await requireSeq(archive, id, asked);
  const sources: Sources = {
    ledger: await store.ledgers.at(id, { seq }),
    setting: await simulators.setting(id, { seq }),
    world: await simulators.run(briefedWorldJob, id, undefined, { at: { seq }, lane: 'reading' }),
    latest: <Type extends EntryType>(types: Type[], limit: number) =>
      store.lookups.entries(id, { after: 0, before: seq + 1, order: 'desc', types, limit }) as Promise<Entry<Type>[]>,
    async secondsAt(before) {
      const [moved] = await store.lookups.entries(id, {
        after: 0,
        before,
        order: 'desc',
        types: ['time.advanced'],
        limit: 1,
      });
      return moved?.type === 'time.advanced'
        ? moved.data.toSeconds
        : (sources.setting.opening.fork?.start.timeSeconds ?? 0);
    },
    resultsOf: (evidenceIds) => store.records.answers(id, evidenceIds),
  };
  const sections = await Promise.all(
    Object.entries({ ...SECTIONS, ...more }).map(async ([title, write]) => ({
      title,
      statements: (await write(sources)).filter(({ entries }) => entries.length > 0),
    })),
  );
  const { stateVersion } = sources.ledger.head;
  return { seq, stateVersion, sections: sections.filter(({ statements }) => statements.length > 0) };
}
