import { describeIssues } from '../message.ts';
import type { DataOf, Statement } from '../record/entry.ts';
import { latestWorld, type Situation, situationAfter } from '../record/situation.ts';
import type { Evidence } from '../scenario.ts';
import type { EvidenceFact, Keep, QuestionFact } from './findings.ts';

export type Report = Pick<DataOf<'state.bumped'>, 'source' | 'by'> & { evidence: Evidence };

type EvidenceStatement = Statement<'state.bumped' | 'evidence.noted' | 'evidence.rejected' | 'evidence.queued'>;

const RESULTS = {
  'state.bumped': 'bumped',
  'evidence.noted': 'noted',
  'evidence.rejected': 'rejected',
  'evidence.queued': 'queued',
} as const;

/** The one result of a piece of evidence. It never throws: evidence that breaks the simulator is rejected. */
export function assess(situation: Situation, report: Report, queueing = false): EvidenceStatement {
  const { head, setting } = situation;
  const place = { stateVersion: head.stateVersion, round: head.openRound };
  const reject = (reason: string, summary = report.evidence.kind): EvidenceStatement => ({
    type: 'evidence.rejected',
    ...place,
    data: { ...report, evidence: { ...report.evidence }, summary, reason },
  });

  // The id is judged apart, since the ids that Muster makes are of a form that no person may use.
  const parsed = setting.domain.evidenceSchema.safeParse({ ...report.evidence, id: 'id' });
  if (!parsed.success) return reject(describeIssues(parsed.error));
  const evidence = { ...parsed.data, id: report.evidence.id };
  try {
    const data = { ...report, evidence, summary: setting.domain.describeEvidence(evidence) };
    if (head.closed) return reject('The incident is closed.', data.summary);
    if (queueing) return { type: 'evidence.queued', ...place, data: { ...data, reason: 'The round is protected.' } };
    const applied = setting.domain.applyEvidence(latestWorld(situation), evidence);
    if (applied.result === 'rejected') return reject(applied.reason, data.summary);
    if (applied.result === 'noted')
      return { type: 'evidence.noted', ...place, data: { ...data, reason: applied.reason } };
    return { type: 'state.bumped', ...place, stateVersion: head.stateVersion + 1, data };
  } catch (error) {
    return reject(`The simulator failed on it: ${String(error)}`);
  }
}

/** Assesses reports in order, each on the world that the one before it left. */
export function assessAll(
  from: Situation,
  reports: Report[],
  keep: Keep,
  queueing = false,
): { situation: Situation; facts: EvidenceFact[] } {
  let situation = from;
  const facts = reports.map((report) => {
    const statement = assess(situation, report, queueing);
    situation = situationAfter(situation, statement);
    const outside = report.source === 'person';
    return { id: report.evidence.id, result: RESULTS[statement.type], outside, content: keep(statement.data) };
  });
  return { situation, facts };
}

export function questionsOf(situation: Situation, keep: Keep): QuestionFact[] {
  if (situation.head.closed) return [];
  return (situation.setting.domain.questions?.(latestWorld(situation)) ?? []).map(({ subject, reason, options }) => ({
    subject,
    options: options.map(({ id }) => id),
    content: keep({ subject, cause: 'question', reason, proved: false, proof: null, options }),
  }));
}
