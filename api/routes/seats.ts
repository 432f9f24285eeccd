import { z } from 'zod';
import type { Session } from '../../features/access/shapes.ts';
import type { SeatKey } from '../../service/seats/held.ts';
import { forecastJob, routesJob, shortlistJob } from '../../service/seats/jobs.ts';
import { sendTurn, useSeatTool } from '../../service/seats/turn.ts';
import { readSeat, seatsOf } from '../../service/seats/view.ts';
import {
  forecastBodySchema,
  routeListSchema,
  routeQuerySchema,
  seatListSchema,
  seatSchema,
  shortlistQuerySchema,
  shortlistSchema,
  turnBodySchema,
  weighedPlanSchema,
} from '../../service/shapes/seats.ts';
import { receiptSchema } from '../../service/shapes/writes.ts';
import type { Services } from '../context.ts';
import { incidentParams, type Router } from '../router.ts';

const params = incidentParams.extend({ agent: z.string() });

function keyOf(call: { params: z.infer<typeof params>; session: Session }): SeatKey {
  return { incidentId: call.params.id, agent: call.params.agent, person: call.session.name };
}

/** Each route is only for the person who holds the seat, whatever else a token may do. */
export function addSeatRoutes(router: Router, { archive, temporal }: Services): void {
  const needs = 'play';

  router.add(
    'GET /seats',
    { name: 'listSeats', summary: 'Your seats in open incidents.', needs, result: seatListSchema },
    async ({ session }) => ({ seats: await seatsOf(archive, session.name) }),
  );

  router.add(
    'GET /incidents/{id}/seats/{agent}',
    { name: 'getSeat', summary: 'All that your seat may know.', needs, params, result: seatSchema },
    (call) => readSeat(archive, keyOf(call)),
  );

  router.add(
    'GET /incidents/{id}/seats/{agent}/shortlist',
    {
      name: 'getShortlist',
      summary: "Plans that suit your seat's objective.",
      needs,
      params,
      query: shortlistQuerySchema,
      result: shortlistSchema,
    },
    async (call) => ({ plans: await useSeatTool(archive, keyOf(call), shortlistJob, call.query.concession) }),
  );

  router.add(
    'GET /incidents/{id}/seats/{agent}/routes',
    {
      name: 'findRoutes',
      summary: 'Ways between two places, as your seat knows them.',
      needs,
      params,
      query: routeQuerySchema,
      result: routeListSchema,
    },
    (call) => useSeatTool(archive, keyOf(call), routesJob, call.query),
  );

  router.add(
    'POST /incidents/{id}/seats/{agent}/forecast',
    {
      name: 'forecastPlan',
      summary: 'Forecast a plan. It changes nothing.',
      needs,
      params,
      body: forecastBodySchema,
      result: weighedPlanSchema,
    },
    (call) => useSeatTool(archive, keyOf(call), forecastJob, call.body),
  );

  router.add(
    'POST /incidents/{id}/seats/{agent}/turn',
    {
      name: 'sendTurn',
      summary: 'Send your messages, and end your turn.',
      needs,
      params,
      body: turnBodySchema,
      status: 202,
      result: receiptSchema,
    },
    async (call) => {
      await temporal.use((muster) => sendTurn(muster, keyOf(call), call.body));
      return { id: call.body.id };
    },
  );
}
