import { Readable } from 'node:stream';
import { entriesShownTo } from '../../features/access/withhold.ts';
import { exportRecord } from '../../service/incidents/export.ts';
import { requireIncident } from '../../service/process/archive.ts';
import { verificationSchema } from '../../service/shapes/entries.ts';
import { listEntries } from '../../service/viewing/entries.ts';
import type { Services } from '../context.ts';
import { entryPageSchema, entryQuerySchema } from '../entry-shapes.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { RateLimit } from '../rate.ts';
import { incidentParams as params, type Router } from '../router.ts';
import { verifyStored } from '../verify-stored.ts';

export function addRecordRoutes(router: Router, { archive }: Services): void {
  const needs = 'read';
  const mediaType = 'application/x-ndjson';
  const verifications = new RateLimit(HTTP_LIMITS.verificationsPerMinute, 'verifications');

  router.add(
    'GET /incidents/{id}/entries',
    {
      name: 'listEntries',
      summary: 'Entries, filtered and paged.',
      needs,
      params,
      query: entryQuerySchema,
      result: entryPageSchema,
    },
    async ({ params: { id }, query, session }) =>
      listEntries(archive, id, query, await entriesShownTo(archive, id, session)),
  );

  router.add(
    'GET /incidents/{id}/record',
    { name: 'getRecord', summary: 'The sealed record.', needs: 'read-secrets', params, mediaType },
    async ({ params: { id }, c }) => {
      await requireIncident(archive, id);
      return c.body(Readable.toWeb(Readable.from(exportRecord(archive, id), { objectMode: false })), 200, {
        'Content-Type': mediaType,
        'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(id)}.jsonl`,
      });
    },
  );

  router.add(
    'GET /incidents/{id}/verification',
    {
      name: 'verifyRecord',
      summary: "Check the record against this server's keys.",
      needs,
      params,
      result: verificationSchema,
    },
    ({ params: { id }, session, c }) => {
      verifications.spend(c, session.tokenId);
      return verifyStored(archive, id);
    },
  );
}
