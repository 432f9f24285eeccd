import { REPORT_LIMITS } from '../../domains/kit/reports/events.ts';
import { type Hearing, hear } from '../../domains/kit/reports/hearing.ts';
import type { ReportReader } from '../../domains/kit/reports/reader.ts';
import { type Reading, readingOf, type Stated } from '../../domains/kit/reports/reading.ts';
import type { Claim, Term, Vocabulary } from '../../domains/kit/reports/vocabulary.ts';
import { SPEECH_LIMITS } from '../../models/speech/settings.ts';
import { transcribe } from '../../models/speech/transcribe.ts';
import { sameJson } from '../../protocol/canonical.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Evidence, Scenario } from '../../protocol/scenario.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import type { ReportBody, ReportForm, Transcript, WordsBody } from '../shapes/reports.ts';

/** Hears words, perhaps with a model's help. */
export type Listen = (vocabulary: Vocabulary, text: string) => Promise<Hearing>;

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

/** Words with nothing left to read go to no model. */
async function read(
  vocabulary: Vocabulary,
  text: string,
  stated: Stated,
  listen: Listen | undefined,
): Promise<Reading> {
  const isStated = stated.topic !== undefined && stated.present !== undefined;
  return readingOf(vocabulary, listen && !isStated ? await listen(vocabulary, text) : hear(vocabulary, text), stated);
}

export async function readWords(
  archive: Archive,
  id: string,
  { text, ...stated }: WordsBody,
  listen: Listen,
): Promise<Reading> {
  const { reader, scenario } = await readerOf(archive, id);
  return read(reader.vocabulary(scenario), text, stated, listen);
}

/** The evidence that a person's words amount to. */
export async function evidenceOfReport(
  archive: Archive,
  incidentId: string,
  body: ReportBody,
  by: string,
  listen?: Listen,
): Promise<Evidence> {
  const { reader, scenario } = await readerOf(archive, incidentId);
  const vocabulary = reader.vocabulary(scenario);
  const { id, text, reporter = by, hurt, ...stated } = body;
  const evidenceOf = ({ topic, place, present }: Claim): Evidence =>
    reader.evidence(scenario, { id, text, reporter, topic, place, present, ...(hurt !== undefined && { hurt }) });

  // A retry is read as it was the first time, though a model may have come or gone since.
  const first = (await archive.store.requests.find(incidentId, [id])).get(id);
  if (first?.kind === 'evidence') {
    const same = claimsOpenTo(vocabulary, text, stated).find((claim) => sameJson(evidenceOf(claim), first.evidence));
    if (same) return evidenceOf(same);
  }
  const reading = await read(vocabulary, text, stated, listen);
  if (reading.problem !== null) throw new Refusal('invalid', reading.problem);
  return evidenceOf(reading);
}

/** Every way in which the words could have been read. */
function claimsOpenTo(vocabulary: Vocabulary, text: string, stated: Stated): Claim[] {
  const places = stated.place === undefined ? hear(vocabulary, text).places : [stated.place];
  const known = vocabulary.places.filter(({ id }) => places.includes(id));
  return vocabulary.topics
    .flatMap(({ id: topic }) =>
      known.flatMap(({ id: place }) => [true, false].map((present) => ({ topic, place, present }))),
    )
    .filter(({ topic, present }) => topic === (stated.topic ?? topic) && present === (stated.present ?? present));
}

/** Nothing is stored or reported: the person reads the transcript, and sends it as a report if it is right. */
export async function transcribeReport(archive: Archive, id: string, audio: Buffer): Promise<Transcript> {
  const { reader, scenario } = await readerOf(archive, id);
  const names = reader.vocabulary(scenario).places.map(({ label }) => label);
  return transcribe(archive.settings.speech, audio, names);
}
