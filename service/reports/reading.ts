import { REPORT_LIMITS } from '../../domains/kit/reports/events.ts';
import type { ReportReader } from '../../domains/kit/reports/reader.ts';
import { type Reading, readReport, type Term } from '../../domains/kit/reports/reading.ts';
import { SPEECH_LIMITS } from '../../models/speech/settings.ts';
import { transcribe } from '../../models/speech/transcribe.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Evidence, Scenario } from '../../protocol/scenario.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import type { ReportBody, ReportForm, Transcript, WordsBody } from '../shapes/reports.ts';

async function readerOf(archive: Archive, id: string): Promise<{ reader: ReportReader; scenario: Scenario }> {
  await requireIncident(archive, id);
  const { domain, scenario } = await archive.simulators.setting(id);
  if (!domain.reports)
    throw new Refusal('invalid', `The ${domain.id} domain takes no reports in words. Send evidence instead.`);
  return { reader: domain.reports, scenario };
}

export async function describeReportForm(archive: Archive, id: string): Promise<ReportForm> {
  const { reader, scenario } = await readerOf(archive, id);
  const { topics, places } = reader.vocabulary(scenario);
  const named = (terms: Term[]): Term[] => terms.map(({ id, label }) => ({ id, label }));
  const hearing = archive.settings.speech;
  const speech = hearing && { audioBytes: SPEECH_LIMITS.audioBytes, service: hearing.name };
  return { topics: named(topics), places: named(places), textLength: REPORT_LIMITS.textLength, speech };
}

export async function readWords(archive: Archive, id: string, { text, ...stated }: WordsBody): Promise<Reading> {
  const { reader, scenario } = await readerOf(archive, id);
  return readReport(reader.vocabulary(scenario), text, stated);
}

/** The evidence that a person's words amount to. */
export async function evidenceOfReport(
  archive: Archive,
  incidentId: string,
  body: ReportBody,
  by: string,
): Promise<Evidence> {
  const { reader, scenario } = await readerOf(archive, incidentId);
  const { id, text, reporter = by, ...stated } = body;
  const reading = readReport(reader.vocabulary(scenario), text, stated);
  if (reading.problem !== null) throw new Refusal('invalid', reading.problem);
  const { topic, place, present } = reading;
  return reader.evidence(scenario, { id, text, reporter, topic, place, present });
}

/** Nothing is stored or reported: the person reads the transcript, and sends it as a report if it is right. */
export async function transcribeReport(archive: Archive, id: string, audio: Buffer): Promise<Transcript> {
  const { reader, scenario } = await readerOf(archive, id);
  const names = reader.vocabulary(scenario).places.map(({ label }) => label);
  return transcribe(archive.settings.speech, audio, names);
}
