import { z } from 'zod';
import type { Session } from '../../features/access/shapes.ts';
import { openSpan, readsSecrets } from '../../features/access/withhold.ts';
import { ReceivedSpans } from '../../features/evaluation/traces/store/spans.ts';
import { readReceivedTrace, searchReceived } from '../../features/evaluation/traces/view.ts';
import { readPrices, tokenPricesIn } from '../../features/health/prices.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Archive } from '../../service/process/archive.ts';
import { ordinalSchema } from '../../service/shapes/paging.ts';
import {
  type Span,
  serviceListSchema,
  spanPageSchema,
  spanQuerySchema,
  type Trace,
  traceQuerySchema,
  traceSchema,
} from '../../service/shapes/spans.ts';
import { listSpans, readTrace } from '../../service/viewing/spans.ts';
import { readTurn } from '../../service/viewing/turn.ts';
import type { Services } from '../context.ts';
import { turnSchema } from '../entry-shapes.ts';
import { incidentParams, type Router } from '../router.ts';

const turnParams = incidentParams.extend({ round: ordinalSchema, exchange: ordinalSchema, agent: z.string() });

export function addTraceRoutes(router: Router, { archive }: Services): void {
  const needs = 'read';

  router.add(
    'GET /incidents/{id}/turns/{round}/{exchange}/{agent}',
    {
      name: 'getTurn',
      summary: "A turn's steps, attempts, prompts and replies.",
      needs: 'read-secrets',
      params: turnParams,
      result: turnSchema,
    },
    ({ params: { id, ...turn } }) => readTurn(archive, { incidentId: id, ...turn }),
  );

  router.add(
    'GET /traces/{traceId}',
    {
      name: 'getTrace',
      summary: "A trace's spans.",
      needs,
      params: z.object({ traceId: z.string() }),
      query: traceQuerySchema,
      result: traceSchema,
    },
    async ({ params: { traceId }, query: { own }, session }) =>
      shownTo(session, await findTrace(archive, traceId, own)),
  );

  router.add(
    'GET /spans',
    {
      name: 'listSpans',
      summary: 'Spans, filtered, sorted and paged.',
      needs,
      query: spanQuerySchema,
      result: spanPageSchema,
    },
    async ({ query, session }) =>
      shownTo(
        session,
        await listSpans(archive, query, {
          prices: tokenPricesIn(await readPrices(archive.settings)),
          searchOthers: (...search) => searchReceived(archive.store, ...search),
        }),
      ),
  );

  router.add(
    'GET /services',
    {
      name: 'listServices',
      summary: 'The other applications whose spans are stored.',
      needs,
      result: serviceListSchema,
    },
    async () => ({ services: await new ReceivedSpans(archive.store.db).services() }),
  );
}

/** A sender may use the id of one of Muster's traces, so the two are never mixed. */
async function findTrace(archive: Archive, traceId: string, own: string | undefined): Promise<Trace> {
  if (own === 'false') return readReceivedTrace(archive.store, traceId);
  return readTrace(archive, traceId).catch((error: unknown) => {
    if (own === 'true' || !(error instanceof Refusal)) throw error;
    return readReceivedTrace(archive.store, traceId);
  });
}

function shownTo<Page extends { spans: Span[] }>(session: Session, page: Page): Page {
  return readsSecrets(session) ? page : { ...page, spans: page.spans.map(openSpan) };
}
