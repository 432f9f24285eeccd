import { z } from 'zod';
import { CAUSES } from '../escalation.ts';
import { forecastSchema } from '../forecast.ts';
import { hashSchema } from '../message.ts';

/** Begins the id of each decision, and of the close, that a fork makes by itself. No person's id has a colon. */
export const FORK_ID_PREFIX = 'fork:';

const evidenceSchema = z.looseObject({ id: z.string(), kind: z.string() });

export const forkedFromSchema = z.object({ incidentId: z.string(), seq: z.int(), hash: hashSchema });

/** What made the parent's world. It is kept in place of that world, which another version of the simulator could not read. */
const happeningSchema = z.union([
  z.object({ evidence: evidenceSchema }),
  z.object({ toSeconds: z.number() }),
  z.object({ disclosed: z.array(z.string()) }),
  z.object({ plan: z.unknown() }),
]);

const startSchema = z.object({
  past: z.array(happeningSchema),
  timeSeconds: z.number(),
  disclosed: z.array(z.string()),
  /** The parent's counts, so that its script, its protected rounds and its budget go on as they would have. */
  rounds: z.int(),
  voidedInARow: z.int(),
  spentRounds: z.int(),
  want: z.enum(['round', 'time', 'nothing']),
  settled: z.boolean(),
  /** The plan in force. Nobody has consented to it in this incident. */
  plan: z.object({ plan: z.unknown(), forecast: forecastSchema, summary: z.string() }).optional(),
  /** The escalation that was open, which is raised again with the same plans. */
  escalation: z
    .object({
      cause: z.enum(CAUSES),
      reason: z.string(),
      options: z.array(z.object({ id: z.string(), plan: z.unknown() })),
    })
    .optional(),
});

/**
 * Where in the parent's course something came: at this simulated time, once so many pieces of evidence had had their result
 * and so many rounds had started since the fork's start. With `exchange`, it came in the last of those rounds.
 */
const momentSchema = z.object({
  atSeconds: z.number(),
  evidenceCount: z.int().optional(),
  rounds: z.int().optional(),
  exchange: z.int().optional(),
});

const arrivalSchema = z.union([
  momentSchema.extend({ id: z.string(), evidence: evidenceSchema, by: z.string().optional() }),
  momentSchema.extend({ id: z.string(), close: z.literal(true) }),
  momentSchema.extend({
    id: z.string(),
    decision: z.object({
      subject: z.string().nullable(),
      choice: z.string(),
      plan: z.unknown().optional(),
      reason: z.string(),
    }),
  }),
]);

export const changesSchema = z.object({
  /** Without `atSeconds`, a piece arrives at the start. */
  evidence: z.array(z.object({ atSeconds: z.number().optional(), evidence: evidenceSchema })),
  without: z.array(z.string()),
  choose: z.object({ option: z.string(), reason: z.string() }).optional(),
  agents: z.string().optional(),
  /** The seats that people held in the parent, and that rules take over. */
  unseated: z.array(z.string()).optional(),
});

export const forkSchema = z.object({
  changes: changesSchema,
  start: startSchema,
  /** Scripted evidence that does not arrive by the script: it is past, left out, or among the arrivals. */
  offScript: z.array(z.string()),
  /** What is to come beside the script, in order. */
  arrivals: z.array(arrivalSchema),
  /** The end of the parent's record when the fork was made. */
  parentSeq: z.int(),
});

export type ForkedFrom = z.infer<typeof forkedFromSchema>;
export type Happening = z.infer<typeof happeningSchema>;
export type ForkStart = z.infer<typeof startSchema>;
export type Moment = z.infer<typeof momentSchema>;
export type Arrival = z.infer<typeof arrivalSchema>;
export type EvidenceArrival = Extract<Arrival, { evidence: unknown }>;
export type ForkChanges = z.infer<typeof changesSchema>;
export type Fork = z.infer<typeof forkSchema>;

export const NO_CHANGES: ForkChanges = { evidence: [], without: [] };

/** Of a fork at the opening of an incident that is no fork itself. */
export const FIRST_START: ForkStart = {
  past: [],
  timeSeconds: 0,
  disclosed: [],
  rounds: 0,
  voidedInARow: 0,
  spentRounds: 0,
  want: 'round',
  settled: false,
};
