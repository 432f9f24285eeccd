import { z } from 'zod';
import { idSchema, scenarioFields } from '../../protocol/scenario.ts';
import {
  amount,
  evidenceSchema,
  ignitionsSchema,
  observationFields,
  pointSchema,
  reference,
  WILDFIRE_LIMITS,
  windSchema,
} from './schema.ts';

const named = { id: idSchema, name: z.string().min(1).max(100).optional().describe('For people. The id by default.') };
const place = { ...named, at: pointSchema };
const start = reference('The id of the place where it starts.');

const roadSchema = z.strictObject({
  ...named,
  from: reference('The id of the place at one end. A road is straight, and is driven both ways.'),
  to: reference('The id of the place at the other end.'),
  minutes: amount('The time that it takes to drive.', 1),
  capacity: amount('How many vehicles and engines can be on it at once. Others wait.', 1).default(2),
  closed: z.boolean().default(false),
});

const vehicleSchema = z.strictObject({
  ...named,
  at: start,
  seats: amount('How many evacuees it carries.', 1),
  fuelLitres: amount('What is in its tank. There is no refuelling.'),
  litresPerHour: amount('What it uses while driving.', 1).default(30),
  carriesCrew: z.boolean().default(false).describe('Whether it can carry a crew in place of evacuees.'),
});

const crewSchema = z.strictObject({
  ...named,
  at: start,
  minutesPerCell: amount('The time that it takes to cut one cell of fire line.', 1),
  engine: z.boolean().default(true).describe('Whether it drives itself. If not, a vehicle must carry it.'),
});

const goalSchema = z
  .strictObject({
    aspiration: z.number().min(0).describe('What its agent asks for at first.'),
    floor: z.number().min(0).describe('The most that its agent, and the gate, will accept.'),
  })
  .refine(({ aspiration, floor }) => aspiration <= floor, {
    path: ['floor'],
    error: 'lower is better here, so the floor must be at least the aspiration; swap them',
  });

const targetsSchema = z.strictObject({
  unsheltered: goalSchema.describe('Evacuation: people who are not in a shelter at the end.'),
  exposure: goalSchema.describe('Evacuation: person-minutes spent near the fire.'),
  delay: goalSchema.describe('Evacuation: the mean minutes until a person is in a shelter.'),
  burned: goalSchema.describe('Fire operations: hectares burned at the end.'),
  crewRisk: goalSchema.describe('Fire operations: crew-minutes spent near the fire.'),
  fuel: goalSchema.describe('Logistics: litres that the vehicles use.'),
  shelterLoad: goalSchema.describe(
    'Logistics: how full, in per cent, the fullest shelter that takes more people gets.',
  ),
  finish: goalSchema.describe('Logistics: the minute at which the last vehicle stops driving.'),
  patientWait: goalSchema
    .optional()
    .describe('Medical: the minute at which the last patients are picked up. Giving it adds that fourth agent.'),
});

const longitude = z.number().min(-180).max(180);
const latitude = z.number().min(-90).max(90);
const boundsSchema = z
  .strictObject({ west: longitude, south: latitude, east: longitude, north: latitude })
  .refine(({ west, south, east, north }) => west < east && south < north, {
    error: 'west must be less than east, and south less than north',
  });

const list = <Item extends z.ZodType>(item: Item, min: number, max: number): z.ZodArray<Item> =>
  z.array(item).min(min).max(max);

/** The form of a scenario. `references.ts` adds the checks that span its fields. */
export const shapeSchema = z.strictObject({
  ...scenarioFields('wildfire', evidenceSchema),
  minutes: z.int().min(1).max(WILDFIRE_LIMITS.minutes).default(120).describe('How long the incident lasts.'),
  map: z
    .string()
    .describe('A line for each row of 200 m cells: "," grass, "*" brush, "T" timber, "." bare ground, "~" water.'),
  bounds: boundsSchema.optional().describe("Where the map's edges lie on Earth, in degrees."),
  wind: windSchema,
  ignitions: ignitionsSchema.describe('The cells that are alight at the start.'),
  communities: list(
    z.strictObject({ ...place, people: amount('How many need a ride to a shelter.') }),
    1,
    WILDFIRE_LIMITS.communities,
  ),
  shelters: list(
    z.strictObject({ ...place, places: amount('How many people it takes.') }),
    1,
    WILDFIRE_LIMITS.shelters,
  ),
  junctions: list(z.strictObject(place), 0, WILDFIRE_LIMITS.junctions)
    .default([])
    .describe('Other places that roads join, such as a station.'),
  lines: list(z.strictObject({ ...place, to: pointSchema }), 0, WILDFIRE_LIMITS.lines)
    .default([])
    .describe('Fire lines that crews can cut, starting at "at", where the road arrives, and ending at "to".'),
  roads: list(roadSchema, 1, WILDFIRE_LIMITS.roads),
  vehicles: list(vehicleSchema, 1, WILDFIRE_LIMITS.vehicles),
  crews: list(crewSchema, 0, WILDFIRE_LIMITS.crews).default([]),
  observations: list(z.strictObject(observationFields), 0, WILDFIRE_LIMITS.observations)
    .default([])
    .describe('What each agent knows privately at the start.'),
  targets: targetsSchema,
});

export type WildfireScenario = z.infer<typeof shapeSchema>;
export type Road = z.infer<typeof roadSchema>;
export type Vehicle = z.infer<typeof vehicleSchema>;
export type Crew = z.infer<typeof crewSchema>;
export type Figures = Record<Exclude<keyof WildfireScenario['targets'], 'patientWait'>, number>;

/** What everybody knows from the start. */
export type Site = Pick<
  WildfireScenario,
  'minutes' | 'map' | 'communities' | 'shelters' | 'junctions' | 'lines' | 'roads' | 'vehicles' | 'crews' | 'targets'
>;
