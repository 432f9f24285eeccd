import { openMatch, readsSecrets } from '../../features/access/withhold.ts';
import { findAdvisories } from '../../features/advisories/read.ts';
import { findRun } from '../../features/history/find-run.ts';
import { matchesSchema, searchQuerySchema } from '../../service/shapes/list.ts';
import { MATCHES_PER_KIND, markIfFork, search } from '../../service/viewing/search.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addSearchRoutes(router: Router, { archive, temporal }: Services): void {
  router.add(
    'GET /search',
    {
      name: 'search',
      summary: 'Find an incident by its name, or anything by its id or hash.',
      needs: 'read',
      query: searchQuerySchema,
      result: matchesSchema,
    },
    async ({ query: { q }, session }) => {
      const searches = [
        findRun(archive, temporal, q),
        findAdvisories(archive, q, MATCHES_PER_KIND),
        search(archive, q),
      ];
      const matches = await Promise.all(
        (await Promise.all(searches)).flat().map((match) => markIfFork(archive, match)),
      );
      return { matches: readsSecrets(session) ? matches : matches.map(openMatch) };
    },
  );
}
