import { z } from 'zod';
import { ordinalSchema } from '../../service/shapes/paging.ts';
import { spanPageSchema, spanQuerySchema, traceSchema } from '../../service/shapes/spans.ts';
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
      needs,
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
      result: traceSchema,
    },
    ({ params }) => readTrace(archive, params.traceId),
  );

  router.add(
    'GET /spans',
    { name: 'listSpans', summary: 'Spans, filtered and paged.', needs, query: spanQuerySchema, result: spanPageSchema },
    ({ query }) => listSpans(archive, query),
  );
}
