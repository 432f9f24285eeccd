import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { alertSchema } from '../kit/alerts.ts';
import { REPORT_LIMITS } from '../kit/reports/events.ts';
import { taskUpdateSchema } from '../kit/tasks.ts';

export const VOTERS = ['flood-analyst', 'fire-analyst', 'response-planner', 'commander'] as const;
export const ADVISERS = ['verification', 'public-information'] as const;
export const AGENTS = [...VOTERS, ...ADVISERS] as const;

/** A report that names several is about the first. */
export const HAZARDS = ['fire', 'flooding', 'smoke'] as const;
export const SENSORS = { thermal: 'fire', bilge: 'flooding', smoke: 'smoke' } as const;
const JOBS = ['patch', 'hose', 'smother', 'muster', 'inspect'] as const;
const CONTROLS = ['close-door', 'open-door', 'close-vent', 'open-vent', 'isolate', 'restore'] as const;

export const SHIP_LIMITS = {
  minutes: 120,
  decks: 8,
  compartments: 48,
  doors: 96,
  vents: 48,
  machines: 12,
  teams: 8,
  jobsPerTeam: 12,
  controls: 32,
  observations: 64,
} as const;

const name = z.string().min(1).max(200);
const compartment = idSchema.describe("A compartment's id.");
const hazard = z.enum(HAZARDS);
export const rateSchema = z.int().min(0).max(200);

const factSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('leak-rate'), compartment, tonnesPerMinute: rateSchema.min(1) }),
  z.strictObject({ kind: z.literal('pump-limit'), pump: idSchema, tonnesPerMinute: rateSchema }),
  z.strictObject({ kind: z.literal('fuel-load'), compartment }),
  z.strictObject({ kind: z.literal('door-jammed'), door: idSchema }),
  z.strictObject({ kind: z.literal('people'), compartment, people: z.int().min(1).max(5_000) }),
]);

export const observationFields = {
  id: idSchema,
  agent: z.enum(AGENTS).describe('The agent that alone knows it.'),
  fact: factSchema,
};

const mistaken = z.boolean().optional().describe('The simulated world has no such thing. No agent is told so.');

export const evidenceSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    id: idSchema,
    kind: z.literal('report'),
    from: z.string().trim().min(1).max(REPORT_LIMITS.reporterLength).describe('Who reports.'),
    text: z.string().trim().min(1).max(REPORT_LIMITS.textLength).describe('Their words.'),
    hazard: hazard.optional().describe('Read from the words by default.'),
    compartment: idSchema.optional().describe('Read from the words by default.'),
    present: z.boolean().optional().describe('False for a denial. Read from the words by default.'),
    hurt: z.boolean().optional().describe('Whether anybody is hurt, if the reporter has said.'),
    mistaken,
  }),
  z.strictObject({
    id: idSchema,
    kind: z.literal('sensor'),
    sensor: z.enum(['bilge', 'thermal', 'smoke']),
    compartment,
    alarm: z.boolean().default(true).describe('False when it reads normal.'),
    mistaken,
  }),
  taskUpdateSchema,
  alertSchema,
  z.strictObject({ id: idSchema, kind: z.literal('breach'), compartment, tonnesPerMinute: rateSchema.min(1) }),
  z.strictObject({ id: idSchema, kind: z.literal('flare-up'), compartment }),
  z.strictObject({
    id: idSchema,
    kind: z.enum(['out-of-service', 'back-in-service']),
    unit: idSchema.describe('A team or a pump.'),
  }),
  z.strictObject({ ...observationFields, kind: z.literal('observation') }),
  z
    .strictObject({ id: idSchema, kind: z.literal('check'), hazard, compartment, team: name.nullable() })
    .meta({ readOnly: true }),
]);

const jobSchema = z.strictObject({ action: z.enum(JOBS), compartment: name });

export const planSchema = z.strictObject({
  carryOn: z.boolean().describe('True leaves the tasks in force as they are. False replaces all that are unfinished.'),
  teams: z
    .array(z.strictObject({ team: name, jobs: z.array(jobSchema).max(SHIP_LIMITS.jobsPerTeam) }))
    .max(SHIP_LIMITS.teams)
    .describe('Each team does its jobs in order. A hose is quick, but adds water and needs the power off.'),
  controls: z
    .array(z.strictObject({ action: z.enum(CONTROLS), target: name, after: jobSchema.nullable() }))
    .max(SHIP_LIMITS.controls)
    .describe(
      'Worked from the bridge on a watertight door, a vent or a circuit: at once, or after a job of this plan.',
    ),
});

export type Hazard = (typeof HAZARDS)[number];
export type JobAction = (typeof JOBS)[number];
export type ControlAction = (typeof CONTROLS)[number];
export type Job = z.infer<typeof jobSchema>;
export type Plan = z.infer<typeof planSchema>;
export type Control = Plan['controls'][number];
export type ShipEvidence = z.infer<typeof evidenceSchema>;
export type EvidenceOf<Kind extends ShipEvidence['kind']> = Extract<ShipEvidence, { kind: Kind }>;
export type StatedFact = z.infer<typeof factSchema>;

/** What a camera shows of a report in doubt. Only the verification agent watches the cameras. */
export interface Footage {
  kind: 'footage';
  hazard: Hazard;
  compartment: string;
  found: boolean;
}

export type Fact = StatedFact | Footage;
