import { z } from 'zod';
import { readsSecrets } from '../../features/access/withhold.ts';
import { diffIncidents } from '../../features/review/diff/diff.ts';
import { worldAt } from '../../features/review/diff/moment.ts';
import { diffQuerySchema, diffSchema, timeQuerySchema, worldAtTimeSchema } from '../../features/review/diff/shapes.ts';
import { mapAt } from '../../features/review/map.ts';
import { REPORT_POLICY, writeReport } from '../../features/review/report/report.ts';
import { briefingQuerySchema } from '../../features/review/shapes.ts';
import { explainCommits } from '../../features/review/why/explain.ts';
import { explanationPageSchema, explanationQuerySchema } from '../../features/review/why/shapes.ts';
import { requireSeq } from '../../service/viewing/seq.ts';
import type { Services } from '../context.ts';
import { refuse } from '../problem.ts';
import { incidentParams as params, type Router } from '../router.ts';

const reportQuery = z.object({
  secrets: z.enum(['true', 'false']).optional().describe('Include what the agents did not disclose.'),
});

export function addReviewRoutes(router: Router, { archive }: Services): void {
  const needs = 'read';

  router.add(
    'GET /incidents/{id}/explanations',
    {
      name: 'explainPlans',
      summary: 'Why each plan was committed.',
      needs,
      params,
      query: explanationQuerySchema,
      result: explanationPageSchema,
    },
    ({ params: { id }, query, session }) => explainCommits(archive, id, query, readsSecrets(session)),
  );

  router.add(
    'GET /diff',
    {
      name: 'diffIncidents',
      summary: 'Where two incidents part, and how they end.',
      needs,
      query: diffQuerySchema,
      result: diffSchema,
    },
    ({ query, session, c }) =>
      diffIncidents(archive, query, { secrets: readsSecrets(session), signal: c.req.raw.signal }),
  );

  router.add(
    'GET /incidents/{id}/world',
    {
      name: 'getWorld',
      summary: 'The world at a simulated time.',
      needs,
      params,
      query: timeQuerySchema,
      result: worldAtTimeSchema,
    },
    ({ params: { id }, query, session }) => worldAt(archive, id, query.atSeconds, readsSecrets(session)),
  );

  router.add(
    'GET /incidents/{id}/map',
    {
      name: 'getMap',
      summary: 'What all agents know, as a map.',
      needs,
      params,
      query: briefingQuerySchema,
      mediaType: 'image/svg+xml',
    },
    async ({ params: { id }, query, c }) => {
      const map = await mapAt(archive, id, (await requireSeq(archive, id, query.seq)).seq);
      if (!map) throw refuse(404, 'This world has no map at that entry.');
      return c.body(map.toString(), 200, { 'Content-Type': 'image/svg+xml' });
    },
  );

  router.add(
    'GET /incidents/{id}/report',
    {
      name: 'getReport',
      summary: 'A review in one file, for someone with no account.',
      needs,
      params,
      query: reportQuery,
      mediaType: 'text/html',
    },
    async ({ params: { id }, query, session, c }) => {
      const secrets = query.secrets === 'true';
      if (secrets && !readsSecrets(session)) throw refuse(403, `The role "${session.role}" may not read secrets.`);
      return c.body(await writeReport(archive, id, { secrets }), 200, {
        'Content-Type': 'text/html; charset=utf-8',
        'Content-Security-Policy': `${REPORT_POLICY}; frame-ancestors 'none'`,
        'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(id)}.html`,
      });
    },
  );
}
