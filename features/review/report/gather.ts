import { describeOutcome } from '../../../domains/kit/measures.ts';
import type { Entry } from '../../../protocol/record/entry.ts';
import type { Setting } from '../../../protocol/record/situation.ts';
import { isOpenOutcome } from '../../../protocol/secrets.ts';
import { type Archive, requireIncident } from '../../../service/process/archive.ts';
import type { Lineage } from '../../../service/shapes/forks.ts';
import { worldJob } from '../../../service/viewing/jobs.ts';
import { lineageOf } from '../../../service/viewing/lineage.ts';
import { diffIncidents } from '../diff/diff.ts';
import type { Diff } from '../diff/shapes.ts';
import { type Markup, mapAt } from '../map.ts';
import { explainCommits } from '../why/explain.ts';
import type { Explanation } from '../why/shapes.ts';
import { eventsIn, type ReportedEvent } from './events.ts';
import { type SafetyVerdicts, verdictsOn } from './verdicts.ts';

export const REPORT_LIMITS = { events: 2_000, decisions: 50, forks: 20, failures: 100 } as const;

export interface Review {
  setting: Setting;
  secrets: boolean;
  lineage: Lineage;
  record: Entry[];
  /** Null if it is withheld. */
  outcome: string[] | null;
  events: ReportedEvent[];
  /** The latest, oldest first. */
  decisions: (Explanation & { map: Markup | null })[];
  lastMap: Markup | null;
  verdicts: SafetyVerdicts;
  /** Empty unless secrets are asked for. */
  undisclosed: { owner: string; text: string }[];
  /** Against its parent, and each of its forks against it. */
  diffs: Diff[];
}

export async function gatherReview(archive: Archive, id: string, secrets: boolean): Promise<Review> {
  await requireIncident(archive, id);
  const record = await archive.store.records.readWhole(id);
  const seq = record.length;
  const setting = await archive.simulators.setting(id);
  const { domain, scenario } = setting;
  const { outcome } = await archive.store.ledgers.at(id, { seq });
  const lineage = await lineageOf(archive, id);

  const { explanations } = await explainCommits(archive, id, { seq, limit: REPORT_LIMITS.decisions }, secrets);
  const decisions: Review['decisions'] = [];
  for (const explanation of explanations.toReversed())
    decisions.push({ ...explanation, map: await mapAt(archive, id, explanation.seq - 1) });
  const pairs = [
    ...lineage.ancestors.slice(0, 1).map((parent) => ({ a: parent.id, b: id })),
    ...lineage.forks.slice(0, REPORT_LIMITS.forks).map((fork) => ({ a: id, b: fork.id })),
  ];
  const diffs: Diff[] = [];
  for (const pair of pairs) diffs.push(await diffIncidents(archive, pair, { secrets }));
  return {
    ...{ setting, secrets, lineage, record, decisions, diffs },
    outcome: secrets || isOpenOutcome(domain) ? describeOutcome(outcome, domain.measures?.(scenario)) : null,
    events: eventsIn(record, setting, secrets),
    lastMap: await mapAt(archive, id, seq),
    undisclosed: secrets ? await undisclosedAt(archive, id, seq) : [],
    verdicts: await verdictsOn(archive, id),
  };
}

async function undisclosedAt({ simulators }: Archive, id: string, seq: number): Promise<Review['undisclosed']> {
  const { observations } = await simulators.run(worldJob, id, null, { at: { seq }, lane: 'reading' });
  return observations.filter(({ disclosed }) => !disclosed);
}
