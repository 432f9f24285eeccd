import { searchMemory } from '../../features/memory/search.ts';
import { memoryQuerySchema, memoryResultsSchema } from '../../features/memory/shapes.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { RateLimit } from '../rate.ts';
import type { Router } from '../router.ts';

export function addMemoryRoutes(router: Router, { archive }: Services): void {
  const searches = new RateLimit(HTTP_LIMITS.memorySearchesPerMinute, 'searches of memory');
  router.add(
    'GET /memory',
    {
      name: 'searchMemory',
      summary: 'Search the reports, decisions and outcomes of all incidents.',
      needs: 'read-secrets',
      query: memoryQuerySchema,
      result: memoryResultsSchema,
    },
    ({ query, session, c }) => {
      searches.spend(c, session.tokenId);
      return searchMemory(archive, query);
    },
  );
}
