import { readHistory, readRawEvent } from '../../features/history/read.ts';
import {
  historyPageSchema,
  historyQuerySchema,
  rawEventQuerySchema,
  rawEventSchema,
} from '../../features/history/shapes.ts';
import type { Services } from '../context.ts';
import { incidentParams as params, type Router } from '../router.ts';

export function addHistoryRoutes(router: Router, { temporal }: Services): void {
  const needs = 'read-secrets';

  router.add(
    'GET /incidents/{id}/history',
    {
      name: 'getHistory',
      summary: "Temporal's history, in plain words.",
      needs,
      params,
      query: historyQuerySchema,
      result: historyPageSchema,
    },
    ({ params: { id }, query }) => temporal.use((muster) => readHistory(muster, id, query)),
  );

  router.add(
    'GET /incidents/{id}/history/event',
    {
      name: 'getHistoryEvent',
      summary: 'One event, as Temporal has it.',
      needs,
      params,
      query: rawEventQuerySchema,
      result: rawEventSchema,
    },
    ({ params: { id }, query }) => temporal.use((muster) => readRawEvent(muster, id, query)),
  );
}
