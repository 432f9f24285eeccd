import type { ReportDesk } from '../../protocol/reports/desk.ts';
import { REPORT_LIMITS } from '../../protocol/reports/events.ts';
import { type Reading, readReport, type Term } from '../../protocol/reports/reading.ts';
import type { Evidence, Scenario } from '../../protocol/scenario.ts';
import { type Archive, requireIncident } from '../archive.ts';
import { Refusal } from '../refusal.ts';
import type { ReportBody, ReportForm, Transcript, WordsBody } from '../shapes/reports.ts';
import { SPEECH_LIMITS, transcribe } from './speech.ts';

async function deskOf(archive: Archive, id: string): Promise<{ desk: ReportDesk; scenario: Scenario }> {
  await requireIncident(archive, id);
  const { domain, scenario } = await archive.simulators.setting(id);
  if (!domain.reports)
    throw new Refusal('invalid', `The ${domain.id} domain takes no reports in words. Send evidence instead.`);
  return { desk: domain.reports, scenario };
}

export async function describeReportForm(archive: Archive, id: string): Promise<ReportForm> {
  const { desk, scenario } = await deskOf(archive, id);
  const { topics, places } = desk.vocabulary(scenario);
  const named = (terms: Term[]): Term[] => terms.map(({ id, label }) => ({ id, label }));
  const speech = archive.settings.speech.apiKey ? { audioBytes: SPEECH_LIMITS.audioBytes } : null;
  return { topics: named(topics), places: named(places), textLength: REPORT_LIMITS.textLength, speech };
}

export async function readWords(archive: Archive, id: string, { text, ...stated }: WordsBody): Promise<Reading> {
  const { desk, scenario } = await deskOf(archive, id);
  return readReport(desk.vocabulary(scenario), text, stated);
}

/** The evidence that a person's words amount to. */
export async function evidenceOfReport(
  archive: Archive,
  incidentId: string,
  body: ReportBody,
  by: string,
): Promise<Evidence> {
  const { desk, scenario } = await deskOf(archive, incidentId);
  const { id, text, reporter = by, ...stated } = body;
  const reading = readReport(desk.vocabulary(scenario), text, stated);
  if (reading.problem !== null) throw new Refusal('invalid', reading.problem);
  const { topic, place, present } = reading;
  return desk.evidence(scenario, { id, text, reporter, topic, place, present });
}

/** Nothing is stored or reported: the person reads the transcript, and sends it as a report if it is right. */
export async function transcribeReport(archive: Archive, id: string, audio: Buffer): Promise<Transcript> {
  const { desk, scenario } = await deskOf(archive, id);
  const names = desk.vocabulary(scenario).places.map(({ label }) => label);
  return transcribe(archive.settings.speech, audio, names);
}
