import { forkIncident } from '../../service/incidents/fork.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { forkBodySchema, lineageSchema } from '../../service/shapes/forks.ts';
import { summarySchema } from '../../service/shapes/summary.ts';
import { lineageOf } from '../../service/viewing/lineage.ts';
import type { Services } from '../context.ts';
import { incidentParams as params, type Router } from '../router.ts';

export function addForkRoutes(router: Router, { archive, temporal }: Services): void {
  router.add(
    'POST /incidents/{id}/forks',
    {
      name: 'forkIncident',
      summary: 'Start a what-if from one of its entries.',
      needs: 'operate',
      params,
      body: forkBodySchema,
      status: 201,
      result: summarySchema,
    },
    async ({ params: { id }, body, session }) => {
      await temporal.use((muster) => forkIncident(muster, id, { ...body, by: session.name }));
      return summarise(archive, body.id);
    },
  );

  router.add(
    'GET /incidents/{id}/forks',
    {
      name: 'getLineage',
      summary: 'Its forks, and what it was forked from.',
      needs: 'read',
      params,
      result: lineageSchema,
    },
    ({ params: { id } }) => lineageOf(archive, id),
  );
}
