import { advisoriesSection } from '../../features/advisories/briefing.ts';
import { briefingAt } from '../../features/review/briefing.ts';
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
    ({ params: { id }, query }) => briefingAt(archive, id, query.seq, { Advisories: advisoriesSection }),
  );
}
