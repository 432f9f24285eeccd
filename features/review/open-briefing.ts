import type { Domain } from '../../protocol/domain.ts';
import type { DataOf, Entry } from '../../protocol/record/entry.ts';
import { isOpenOutcome, openEvidenceOf, openReason } from '../../protocol/secrets.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Briefing } from './shapes.ts';

/** These point to the entry that last moved the world, and say nothing of what it holds. */
const QUOTE_NO_EVIDENCE = ['Most pressing', 'Plan'];

/** Without the statements that rest on an entry of which anything is withheld but a field of its evidence. */
export async function openBriefing(archive: Archive, id: string, briefing: Briefing): Promise<Briefing> {
  const { domain } = await archive.simulators.setting(id);
  const seqs = new Set(briefing.sections.flatMap(({ statements }) => statements.flatMap(({ entries }) => entries)));
  const reads = [...seqs].map((seq) => archive.store.records.read(id, { afterSeq: seq - 1, toSeq: seq }));
  const cited = new Map((await Promise.all(reads)).flat().map((entry) => [entry.seq, entry]));
  const sections = briefing.sections.map(({ title, statements }) => ({
    title,
    statements: statements.flatMap((statement) => {
      const entries = statement.entries.flatMap((seq) => cited.get(seq) ?? []);
      if (!QUOTE_NO_EVIDENCE.includes(title) && entries.some((entry) => isSecret(domain, entry))) return [];
      return { ...statement, text: entries.reduce((text, entry) => disguised(domain, text, entry), statement.text) };
    }),
  }));
  return { ...briefing, sections: sections.filter(({ statements }) => statements.length > 0) };
}

function isAboutEvidence(data: Entry['data']): data is DataOf<'evidence.noted'> {
  return 'evidence' in data;
}

function isSecret(domain: Domain, { type, data }: Entry): boolean {
  if (type === 'incident.closed') return !isOpenOutcome(domain);
  if (type === 'escalation.raised') return openReason(data) !== data.reason;
  return isAboutEvidence(data) && !openEvidenceOf(domain, data);
}

/** Where the text quotes the entry's evidence, it gets the summary that the agents would know it by. */
function disguised(domain: Domain, text: string, { data }: Entry): string {
  if (!isAboutEvidence(data)) return text;
  const open = openEvidenceOf(domain, data);
  return open ? text.replace(data.summary, () => open.summary) : text;
}
