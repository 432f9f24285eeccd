import { matchesSchema, searchQuerySchema } from '../../service/shapes/list.ts';
import { search } from '../../service/viewing/search.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addSearchRoutes(router: Router, { archive }: Services): void {
  router.add(
    'GET /search',
    {
      name: 'search',
      summary: 'Find an incident by its name, or anything by its id or hash.',
      needs: 'read',
      query: searchQuerySchema,
      result: matchesSchema,
    },
    async ({ query }) => ({ matches: await search(archive, query.q) }),
  );
}
