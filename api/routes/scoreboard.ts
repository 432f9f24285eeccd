import { type Scoreboard, scoreboardSchema } from '../../domains/dispatch/scoreboard.ts';
import { scoreboardAt } from '../../features/compare/scoreboard.ts';
import { stateQuerySchema } from '../../service/shapes/state.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { RateLimit } from '../rate.ts';
import { incidentParams, type Router } from '../router.ts';

export function addScoreboardRoutes(router: Router, { archive }: Services): void {
  const scoreboards = new RateLimit(HTTP_LIMITS.scoreboardsPerMinute, 'scoreboards');
  router.add(
    'GET /incidents/{id}/scoreboard',
    {
      name: 'getScoreboard',
      summary: 'A dispatch fleet beside a single dispatcher who believes every report.',
      // It counts the false calls and the attacks that the fleet has not yet found out.
      needs: 'read-secrets',
      params: incidentParams,
      query: stateQuerySchema.pick({ seq: true }),
      result: scoreboardSchema,
    },
    ({ params: { id }, query, session, c }) => {
      scoreboards.spend(c, session.tokenId);
      return scoreboardAt(archive, id, query.seq) as Promise<Scoreboard>;
    },
  );
}
