import { z } from 'zod';
import { forecastSchema, violationSchema } from '../../protocol/forecast.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { envelopeSchema, speechSchema } from '../../protocol/message.ts';
import { STATUSES } from '../../protocol/record/head.ts';
import { idSchema } from '../../protocol/scenario.ts';

const roleSchema = z.object({ id: z.string(), name: z.string(), objective: z.string() });

const turnPlaceSchema = z.strictObject({ stateVersion: z.int(), round: z.int32(), exchange: z.int32() });

export const heldSeatSchema = z.object({
  agent: z.string(),
  person: z.string(),
  turn: turnPlaceSchema
    .extend({
      dueAt: z.string(),
      ended: z.boolean().describe('It has been sent or has run out, and others are awaited.'),
    })
    .nullable()
    .describe('The turn of the exchange that is under way.'),
});

const seatSummarySchema = heldSeatSchema.extend({
  incidentId: z.string(),
  name: z.string().describe('Of the incident.'),
  role: roleSchema,
  status: z.enum(STATUSES),
  paused: z.boolean(),
  stateVersion: z.int(),
  timeSeconds: z.number(),
});

export const seatListSchema = z.object({ seats: z.array(seatSummarySchema) });

export const weighedPlanSchema = z
  .object({
    plan: z.unknown(),
    summary: z.string(),
    forecast: forecastSchema,
    faults: z.array(violationSchema).describe('Why this seat may not accept it.'),
    grounds: z
      .array(violationSchema.extend({ shared: z.boolean().describe('It shows with nothing more disclosed.') }))
      .describe('On which it can be challenged.'),
  })
  .meta({ id: 'WeighedPlan' });

export const seatSchema = seatSummarySchema.extend({
  roster: z.array(roleSchema),
  world: z.unknown().describe('The public view.'),
  description: z.string().nullable().describe('The same in words, if the domain has them.'),
  observations: z.array(
    z.object({ id: z.string(), owner: z.string(), text: z.string(), disclosed: z.boolean(), private: z.boolean() }),
  ),
  planSchema: z.record(z.string(), z.unknown()),
  hasRoutes: z.boolean(),
  planInForce: z.string().nullable().describe('In words.'),
  voidedRound: z.int().nullable().describe("The round just past, if new evidence voided this seat's acceptance in it."),
  round: z
    .object({
      maxExchanges: z.int(),
      votes: z.boolean(),
      messages: z.array(envelopeSchema),
      plans: z.array(weighedPlanSchema.extend({ planHash: z.string(), acceptedBy: z.array(z.string()) })),
    })
    .nullable()
    .describe("The open round, if the seat speaks in it. Forecasts are on the seat's own view."),
});

export const forecastBodySchema = z.strictObject({
  plan: z.unknown(),
  citing: speechSchema.shape.cites.describe(
    'Forecast on what all would know with these disclosed, instead of on all that the seat knows.',
  ),
});

export const shortlistQuerySchema = z.object({
  concession: z.coerce
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe("How far the others' demands are taken to have fallen."),
});

export const shortlistSchema = z.object({ plans: z.array(weighedPlanSchema) });

export const routeQuerySchema = z.object({ from: z.string().max(200), to: z.string().max(200) });

export const routeListSchema = z.object({
  routes: z.array(z.object({ via: z.array(z.string()), seconds: z.number() })),
});

export const turnBodySchema = turnPlaceSchema.extend({
  id: idSchema,
  messages: z
    .array(speechSchema)
    .max(LIMITS.messagesPerTurn)
    .describe('With none, the person passes, and what they have accepted stands.'),
});

export type HeldSeat = z.infer<typeof heldSeatSchema>;
export type SeatSummary = z.infer<typeof seatSummarySchema>;
export type SeatList = z.infer<typeof seatListSchema>;
export type Seat = z.infer<typeof seatSchema>;
export type WeighedPlan = z.infer<typeof weighedPlanSchema>;
export type ForecastBody = z.infer<typeof forecastBodySchema>;
export type Shortlist = z.infer<typeof shortlistSchema>;
export type RouteList = z.infer<typeof routeListSchema>;
export type TurnBody = z.infer<typeof turnBodySchema>;
