import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { alertSchema } from '../kit/alerts.ts';

export const WILDFIRE_LIMITS = {
  /** Of the map, in cells, each way. */
  side: 128,
  minutes: 360,
  communities: 8,
  shelters: 8,
  junctions: 32,
  lines: 8,
  roads: 96,
  vehicles: 8,
  crews: 8,
  observations: 48,
  ignitions: 500,
  comingIgnitions: 200,
  tripsPerUnit: 16,
} as const;

export const AGENTS = ['evacuation', 'fire-operations', 'logistics'] as const;

/** The fourth agent, which takes part only where the scenario gives it a target. */
export const MEDICAL = 'medical';

/** Clockwise. */
export const COMPASS = [
  'north',
  'north-east',
  'east',
  'south-east',
  'south',
  'south-west',
  'west',
  'north-west',
] as const;

const coordinate = z
  .int()
  .min(0)
  .max(WILDFIRE_LIMITS.side - 1);

export const reference = (text: string): z.ZodString => z.string().max(100).describe(text);
export const amount = (text: string, min = 0): z.ZodInt => z.int().min(min).max(100_000).describe(text);

export const pointSchema = z.strictObject({
  x: coordinate.describe('The column of the map, from 0 in the west.'),
  y: coordinate.describe('The row of the map, from 0 in the north.'),
});

export const windSchema = z.strictObject({
  from: z.enum(COMPASS).describe('Where the wind blows from.'),
  kph: z.int().min(0).max(120).describe('Its speed, in kilometres an hour.'),
});

export const ignitionsSchema = z.array(pointSchema).min(1).max(WILDFIRE_LIMITS.ignitions);

const road = reference('The id of a road.');
const shelter = reference('The id of a shelter.');
const unit = reference('The id of a vehicle or a crew.');

// The bound in `bound.ts` relies on this: no fact may add a road, a seat, fuel or shelter, or take people away.
const factSchema = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z.literal('wind-change'),
      atMinute: amount('The minute of the incident at which it changes.'),
      wind: windSchema,
    })
    .describe('The wind is going to change.'),
  z
    .strictObject({
      kind: z.literal('dry-fuel'),
      around: pointSchema,
      radius: z.int().min(0).max(WILDFIRE_LIMITS.side).describe('How many cells it reaches each way.'),
    })
    .describe('A square of the map catches fire twice as easily as it looks.'),
  z
    .strictObject({
      kind: z.literal('more-people'),
      community: reference('The id of a community.'),
      people: amount('How many more.', 1),
    })
    .describe('More people need a ride than the register says.'),
  z.strictObject({ kind: z.literal('road-blocked'), road }).describe('A road that is listed as open cannot be used.'),
  z
    .strictObject({
      kind: z.literal('low-fuel'),
      vehicle: reference('The id of a vehicle.'),
      litres: amount('The most that it had when the incident began.'),
    })
    .describe('A vehicle has less fuel than is listed.'),
  z
    .strictObject({ kind: z.literal('shelter-limit'), shelter, places: amount('The most people that it can take.') })
    .describe('A shelter has fewer places than are listed.'),
  z
    .strictObject({ kind: z.literal('patients'), community: reference('The id of a community.') })
    .describe('Some of the people there are ill, and leave with the first vehicle that comes.'),
]);

export const observationFields = {
  id: idSchema,
  agent: z.enum([...AGENTS, MEDICAL]).describe('The one agent that knows it.'),
  fact: factSchema.describe('What is true, whether or not the agent discloses it.'),
};

const news = <Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  text: string,
  shape: Shape,
): z.ZodObject<{ id: typeof idSchema; kind: z.ZodLiteral<Kind> } & Shape, z.core.$strict> =>
  z.strictObject({ id: idSchema, kind: z.literal(kind), ...shape }).describe(text);

export const evidenceSchema = z.discriminatedUnion('kind', [
  news('wind-shift', 'The wind has changed.', { wind: windSchema }),
  news('road-closed', 'A road has closed. A vehicle that is on it gets to its end.', { road }),
  news('road-reopened', 'A closed or blocked road is open again.', { road }),
  news('ignition', 'Fire has broken out in new places.', {
    cells: ignitionsSchema.describe('The cells that are alight.'),
    atMinute: z.int().min(0).optional().describe('When it happens, if that is later. Until then no agent knows of it.'),
  }),
  news('out-of-service', 'A vehicle or crew takes no more orders. It first delivers anyone on board.', { unit }),
  news('back-in-service', 'A vehicle or crew takes orders again.', { unit }),
  news('shelter-capacity', 'A shelter has more or fewer places.', {
    shelter,
    places: amount('Its places in all, counting those already taken.'),
  }),
  news('observation', 'One agent learns something in private.', observationFields),
  alertSchema,
]);

const tripSchema = z.strictObject({
  to: reference('A community (to load people), a shelter (to unload them), a fire line (to cut it) or a junction.'),
  via: z
    .array(z.string().max(100))
    .max(WILDFIRE_LIMITS.roads)
    .default([])
    .describe('The roads to take, in order. Leave it empty for the quickest route that is listed as open.'),
  crew: reference('A crew with no engine that rides on this trip, from where the trip starts.').optional(),
});

export const planSchema = z.strictObject({
  orders: z
    .array(
      z.strictObject({
        unit: reference('The id of a vehicle, or of a crew that has an engine.'),
        trips: z
          .array(tripSchema)
          .max(WILDFIRE_LIMITS.tripsPerUnit)
          .describe('What it does once the trip under way has ended. These replace its earlier orders.'),
      }),
    )
    .max(WILDFIRE_LIMITS.vehicles + WILDFIRE_LIMITS.crews)
    .describe('A unit that is left out keeps its earlier orders.'),
});

export type Point = z.infer<typeof pointSchema>;
export type Wind = z.infer<typeof windSchema>;
export type Fact = z.infer<typeof factSchema>;
export type WildfireEvidence = z.infer<typeof evidenceSchema>;
export type Trip = z.infer<typeof tripSchema>;
export type Plan = z.infer<typeof planSchema>;
export type Ignition = Extract<WildfireEvidence, { kind: 'ignition' }>;
