import { z } from 'zod';
import { idSchema, scenarioFields } from '../../protocol/scenario.ts';
import { placeSchema } from '../kit/import/places.ts';
import { evidenceSchema, observationFields, rateSchema, SHIP_LIMITS } from './schema.ts';

const frame = z.int().min(0).max(200);
const between = z.tuple([idSchema, idSchema]).describe('The two compartments that it joins.');
const label = z.string().min(1).max(60);

const compartmentSchema = z.strictObject({
  id: idSchema,
  name: label.optional().describe('By default, its id with spaces.'),
  aliases: z.array(label).max(8).default([]).describe('Other words for it in reports.'),
  deck: idSchema,
  from: frame.describe('Its aft end, in frames from the stern. A frame holds 20 tonnes of water.'),
  to: frame.describe('Its forward end.'),
  people: z.int().min(0).max(5_000).default(0),
  circuit: idSchema.optional().describe('The circuit that must be isolated before a hose is used here.'),
  camera: z.boolean().default(false).describe('Whether the verification agent can see into it.'),
});

const goal = (aspiration: number, floor: number, text: string) =>
  z
    .strictObject({ aspiration: z.number().min(0), floor: z.number().min(0) })
    .refine((both) => both.aspiration <= both.floor, {
      error: 'lower is better, so the aspiration may not exceed the floor',
    })
    .default({ aspiration, floor })
    .describe(text);

const targetsSchema = z.strictObject({
  peakWater: goal(40, 400, 'The most water aboard, in tonnes.'),
  ingress: goal(80, 500, 'Tonnes that come in through leaks.'),
  flooded: goal(1, 5, 'Compartments that flood.'),
  fireDamage: goal(2, 40, 'Minutes of one compartment fully alight.'),
  smoke: goal(10, 200, 'Compartment-minutes in smoke.'),
  teamRisk: goal(5, 60, 'Team-minutes in fire, smoke or water.'),
  exposure: goal(0, 600, 'Person-minutes in fire, smoke or water.'),
  unmustered: goal(0, 60, 'People who are not at the muster station at the end.'),
  blackout: goal(0, 40, 'Circuit-minutes without power.'),
  unchecked: goal(0, 6, 'Reports in doubt that nobody goes to see. The gate does not enforce it.'),
});

const siteFields = {
  minutes: z.int().min(1).max(SHIP_LIMITS.minutes).default(40).describe('The simulated length of the incident.'),
  decks: z.array(idSchema).min(1).max(SHIP_LIMITS.decks).describe('From the top down.'),
  compartments: z.array(compartmentSchema).min(1).max(SHIP_LIMITS.compartments),
  musterStation: idSchema.describe('The compartment in which people are safe.'),
  doors: z
    .array(
      z.strictObject({
        id: idSchema,
        between,
        watertight: z.boolean().default(false).describe('Only these can be closed. Between decks a door is a stair.'),
        closed: z.boolean().default(false),
      }),
    )
    .max(SHIP_LIMITS.doors),
  vents: z
    .array(z.strictObject({ id: idSchema, between }))
    .max(SHIP_LIMITS.vents)
    .default([]),
  circuits: z.array(idSchema).max(SHIP_LIMITS.machines).default([]),
  pumps: z
    .array(
      z.strictObject({
        id: idSchema,
        at: idSchema,
        circuit: idSchema,
        tonnesPerMinute: rateSchema,
        drains: z.array(idSchema).min(1).max(SHIP_LIMITS.compartments),
      }),
    )
    .max(SHIP_LIMITS.machines)
    .default([]),
  teams: z
    .array(z.strictObject({ id: idSchema, at: idSchema }))
    .min(1)
    .max(SHIP_LIMITS.teams),
  targets: targetsSchema.prefault({}),
};

/** The shape alone. `scenarioSchema` also checks what refers to what. */
export const scenarioShape = z.strictObject({
  ...scenarioFields('ship', evidenceSchema),
  ...siteFields,
  position: placeSchema
    .optional()
    .describe('Where the ship is. An official alert for another area is then only noted.'),
  observations: z.array(z.strictObject(observationFields)).max(SHIP_LIMITS.observations).default([]),
});

export type ShipScenario = z.infer<typeof scenarioShape>;
export type Site = Pick<ShipScenario, keyof typeof siteFields>;
export type Figures = Record<keyof Site['targets'], number>;
