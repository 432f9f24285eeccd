import { isOpenEvidence, isOpenOutcome, openReason } from '../../protocol/secrets.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Briefing } from './shapes.ts';

/** These point to the entry that last moved the world, and say nothing of what it holds. */
const QUOTE_NO_EVIDENCE = ['Most pressing', 'Plan'];

/** Without the statements that rest on an entry of which anything is withheld but a field of its evidence. */
export async function openBriefing(archive: Archive, id: string, briefing: Briefing): Promise<Briefing> {
  const { domain } = await archive.simulators.setting(id);
  const isSecret = async (seq: number): Promise<boolean> => {
    const [entry] = await archive.store.records.read(id, { afterSeq: seq - 1, toSeq: seq });
    if (entry?.type === 'incident.closed') return !isOpenOutcome(domain);
    if (entry?.type === 'escalation.raised') return openReason(entry.data) !== entry.data.reason;
    return entry !== undefined && 'evidence' in entry.data && !isOpenEvidence(domain, entry.data.evidence);
  };
  const seqs = [
    ...new Set(briefing.sections.flatMap(({ statements }) => statements.flatMap(({ entries }) => entries))),
  ];
  const secret = new Set((await Promise.all(seqs.map(async (seq) => ((await isSecret(seq)) ? seq : [])))).flat());
  const sections = briefing.sections.map(({ title, statements }) => ({
    title,
    statements: statements.filter(
      ({ entries }) => QUOTE_NO_EVIDENCE.includes(title) || !entries.some((seq) => secret.has(seq)),
    ),
  }));
  return { ...briefing, sections: sections.filter(({ statements }) => statements.length > 0) };
}
