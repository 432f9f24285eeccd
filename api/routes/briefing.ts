import { readsSecrets } from '../../features/access/withhold.ts';
import { advisoriesSection } from '../../features/advisories/briefing.ts';
import { briefingAt } from '../../features/review/briefing.ts';
import { openBriefing } from '../../features/review/open-briefing.ts';
import { briefingQuerySchema, briefingSchema } from '../../features/review/shapes.ts';
import type { Services } from '../context.ts';
import { incidentParams, type Router } from '../router.ts';

export function addBriefingRoutes(router: Router, { archive }: Services): void {
  router.add(
    'GET /incidents/{id}/brief',
    {
      name: 'getBrief',
      summary: 'A situation brief, in which each statement points to its entries in the record.',
      needs: 'read',
      params: incidentParams,
      query: briefingQuerySchema,
      result: briefingSchema,
    },
    async ({ params: { id }, query, session }) => {
      const briefing = await briefingAt(archive, id, query.seq, { Advisories: advisoriesSection });
      return readsSecrets(session) ? briefing : openBriefing(archive, id, briefing);
    },
  );
}
