import { LRUCache } from 'lru-cache';
import { readHealth } from '../../features/health/health.ts';
import { readWorkers } from '../../features/health/outage.ts';
import {
  browserErrorSchema,
  healthQuerySchema,
  healthSchema,
  type Outage,
  outageSchema,
} from '../../features/health/shapes.ts';
import { reportFault } from '../../otel/faults.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { RateLimit } from '../rate.ts';
import type { Router } from '../router.ts';

/** Every open page asks, and one look at Temporal and the store serves them all. */
const OUTAGE_KEPT_MS = 500;

export function addHealthRoutes(router: Router, { archive, temporal }: Services): void {
  const needs = 'read';
  const reports = new RateLimit(HTTP_LIMITS.browserErrorsPerMinute, 'browser errors');
  const outages = new LRUCache<'now', Outage>({
    max: 1,
    ttl: OUTAGE_KEPT_MS,
    fetchMethod: async () => ({ problem: (await readWorkers(archive, temporal)).problem }),
  });

  router.add(
    'GET /outage',
    {
      name: 'getOutage',
      summary: 'Whether Temporal or a worker is missing.',
      needs: ['read', 'play'],
      result: outageSchema,
    },
    async ({ session }) => {
      const outage = await outages.forceFetch('now');
      // A participant may know nothing of other incidents, or of the hosts.
      if (!outage.problem || session.permissions.includes('read')) return outage;
      return { problem: 'A part of Muster is down, so turns may be held up. They go on by themselves.' };
    },
  );

  router.add(
    'GET /health',
    {
      name: 'getHealth',
      summary: 'Failures, latency and spend over time.',
      needs,
      query: healthQuerySchema,
      result: healthSchema,
    },
    ({ query }) => readHealth(archive, temporal, query),
  );

  router.add(
    'POST /browser-errors',
    {
      name: 'reportBrowserError',
      summary: 'Pass an error of the console to the log and Sentry.',
      needs,
      body: browserErrorSchema,
      status: 204,
    },
    async ({ body: { message, stack = '', path }, session, c }) => {
      reports.spend(c, session.tokenId);
      const error = Object.assign(new Error(message), { name: 'BrowserError', stack });
      reportFault(error, { tags: { source: 'console', page: path?.split(/[?#]/)[0], token_id: session.tokenId } });
    },
  );
}
