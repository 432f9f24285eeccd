import { listenWith } from '../../features/dispatcher/answer-call.ts';
import { openReaders } from '../../features/dispatcher/readers/open.ts';
import { SpeechFailure } from '../../models/speech/failure.ts';
import { SPEECH_LIMITS } from '../../models/speech/settings.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import {
  describeReportForm,
  evidenceOfReport,
  type Listen,
  readWords,
  transcribeReport,
} from '../../service/reports/reading.ts';
import {
  readingSchema,
  reportBodySchema,
  reportFormSchema,
  transcriptSchema,
  wordsBodySchema,
} from '../../service/shapes/reports.ts';
import { receiptSchema } from '../../service/shapes/writes.ts';
import { readBytes } from '../body.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { refuse } from '../problem.ts';
import { RateLimit } from '../rate.ts';
import { incidentParams as params, type Router } from '../router.ts';

export function addReportRoutes(router: Router, { archive, temporal }: Services): void {
  const needs = 'operate';
  const transcripts = new RateLimit(HTTP_LIMITS.transcriptsPerMinute, 'recordings');
  const readers = openReaders(archive.settings, archive.store);
  const listen: Listen = (vocabulary, text) => listenWith(readers.onThisMachine())(vocabulary, text);

  router.add(
    'GET /incidents/{id}/reports/form',
    {
      name: 'getReportForm',
      summary: 'What a report may be about, and whether it can be spoken.',
      needs: 'read',
      params,
      result: reportFormSchema,
    },
    ({ params: { id } }) => describeReportForm(archive, id),
  );

  router.add(
    'POST /incidents/{id}/reports/transcript',
    {
      name: 'transcribeReport',
      summary: 'Turn a recording into text for a person to confirm. Nothing is reported.',
      needs,
      params,
      takes: 'application/octet-stream',
      result: transcriptSchema,
    },
    async ({ params: { id }, session, c }) => {
      transcripts.spend(c, session.tokenId);
      return transcribeReport(archive, id, await readBytes(c, SPEECH_LIMITS.audioBytes)).catch((error: unknown) => {
        throw error instanceof SpeechFailure ? refuse(502, error.message) : error;
      });
    },
  );

  router.add(
    'POST /incidents/{id}/reports/reading',
    {
      name: 'readReport',
      summary: 'Say how some words would be understood. Nothing is reported.',
      needs,
      params,
      body: wordsBodySchema,
      result: readingSchema,
    },
    ({ params: { id }, body }) => readWords(archive, id, body, listen),
  );

  router.add(
    'POST /incidents/{id}/reports',
    {
      name: 'makeReport',
      summary: "Report in a person's own words.",
      needs,
      params,
      body: reportBodySchema,
      status: 202,
      result: receiptSchema,
    },
    async ({ params: { id }, body, session }) => {
      const evidence = await evidenceOfReport(archive, id, body, session.name, listen);
      await temporal.use((muster) => reportEvidence(muster, id, evidence, session.name));
      return { id: body.id };
    },
  );
}
