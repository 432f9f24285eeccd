import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import type { Archive } from '../../service/process/archive.ts';
import { publicWorldJob } from '../../service/viewing/jobs.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import { decisions, news, plan, reports, type Sources, standing, tasks } from './sections.ts';
import type { Briefing } from './shapes.ts';

const SECTIONS = {
  Situation: standing,
  'Waiting for a person': decisions,
  Reports: reports,
  'Latest news': news,
  Plan: plan,
  Tasks: tasks,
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
    world: await simulators.run(publicWorldJob, id, undefined, { at: { seq }, lane: 'reading' }),
    latest: <Type extends EntryType>(types: Type[], limit: number) =>
      store.lookups.entries(id, { after: 0, before: seq + 1, order: 'desc', types, limit }) as Promise<Entry<Type>[]>,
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
