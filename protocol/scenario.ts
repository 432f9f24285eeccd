import { z } from 'zod';
import { LIMITS } from './limits.ts';

/** An id has no colon, which leaves that character to the ids that Muster makes itself. */
export const idSchema = z
  .string()
  .max(LIMITS.idLength)
  .regex(
    // Persian, Sinhala, Japanese, Catalan and Tibetan need these marks within a word. Next to ASCII, a joiner would only hide.
    /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._·・་-]|(?<=\P{ASCII})\p{Join_Control}(?=\p{L})(?!\p{ASCII}))*$/u,
    'use letters, digits, ".", "_" and "-", starting with a letter or digit',
  )
  // Other languages' patterns do not all know letters by their Unicode class, so this one lets all but ASCII through.
  .meta({ pattern: '^[^\\x00-/:-@\\[-`{-\\x7f][^\\x00-,/:-@\\[-^`{-\\x7f]*$' });

export const seedSchema = z.int().min(0).max(0xffff_ffff);

export const AGENT_KINDS = ['rules', 'claude', 'openai'] as const;

export const modelSchema = z
  .string()
  .regex(/^[\w.:@/-]{1,100}$/, 'expected the id of a model, such as claude-sonnet-5-6');

export const remoteChoiceSchema = z
  .strictObject({
    name: idSchema.optional().describe('The name under which an admin registered it.'),
    skill: z.string().min(1).max(100).optional().describe('The id of a skill on its card.'),
  })
  .refine(({ name, skill }) => (name === undefined) !== (skill === undefined), {
    error: 'choose a registered agent, with either "name" or "skill"',
  });

export const personSchema = z.string().trim().min(1).max(100);

const agentSettingsSchema = z
  .strictObject({
    kind: z.enum(AGENT_KINDS).optional().describe('How this agent takes its turns.'),
    model: modelSchema.optional().describe('The model of an agent whose kind is claude or openai.'),
    voteModel: modelSchema.optional().describe('The cheaper model that takes the turns in which it only votes.'),
    remote: remoteChoiceSchema.optional().describe('Gives this seat to a registered A2A agent.'),
    person: personSchema.optional().describe('Gives this seat to the person whose token has this name.'),
  })
  .refine(({ remote, ...own }) => !remote || Object.keys(own).length === 0, {
    error: 'a remote agent decides how it takes its turns; keep "remote" or the other settings',
  })
  .refine(({ person, ...own }) => !person || Object.keys(own).length === 0, {
    error: 'a person takes their own turns; keep "person" or the other settings',
  });

export const STANDING_CHOICES = ['hold', 'least-bad'] as const;

export const standingInstructionSchema = z
  .strictObject({
    afterSeconds: z.number().min(0).max(604_800).describe('How much real time a person has to answer.'),
    choose: z
      .enum(STANDING_CHOICES)
      .describe('Order nothing new, or the option whose worst miss of a floor is smallest.'),
  })
  .describe('What to do, in the name of whoever starts the incident, about an escalation that nobody answers.');

const bound = (min: number, max: number, fallback: number, text: string): z.ZodDefault<z.ZodInt> =>
  z.int().min(min).max(max).default(fallback).describe(text);

const boundsSchema = z.strictObject({
  exchanges: z
    .int()
    .min(1)
    .max(LIMITS.exchangesPerRound)
    .optional()
    .describe('Exchanges in a round. The domain chooses by default.'),
  rounds: bound(1, 100_000, 500, 'Rounds in an incident before a person must allow more.'),
  protectAfterVoids: bound(1, 100, 3, 'Voided rounds in a row after which the next one is protected.'),
  turnTimeoutMs: bound(50, 3_600_000, 120_000, 'Working time for one turn.'),
  personTimeoutMs: z
    .int()
    .min(50)
    .max(86_400_000)
    .optional()
    .describe(`Real time that a person in a seat has for a turn, ${LIMITS.personTimeoutMs} by default.`),
  stepAttempts: bound(1, 10, 4, 'Failed attempts at one step of a turn before the turn fails.'),
  roundTimeMs: bound(50, 86_400_000, 900_000, 'Working time for one round.'),
  incidentTimeMs: bound(50, 604_800_000, 14_400_000, 'Working time for an incident before a person must allow more.'),
  roundTokens: bound(1, 100_000_000, 400_000, 'Model tokens for one round.'),
  incidentTokens: bound(1, 1_000_000_000, 4_000_000, 'Model tokens for an incident before a person must allow more.'),
  historyEvents: bound(30, 10_000, 2_000, 'History events after which the incident continues as a new workflow run.'),
  unattended: z
    .boolean()
    .optional()
    .describe('Never wait for a person: let questions lapse, and go on past a round that escalates.'),
  recallOwnScenario: z
    .boolean()
    .optional()
    .describe('Let agents recall other runs of this same scenario, and so read what is to come.'),
});

export type StandingInstruction = z.infer<typeof standingInstructionSchema>;
export type Bounds = z.infer<typeof boundsSchema>;
export type AgentSettings = z.infer<typeof agentSettingsSchema>;

export interface Evidence {
  id: string;
  kind: string;
}

export interface ScriptItem<E extends Evidence = Evidence> {
  atSeconds?: number | undefined;
  after?: { round: number; exchange: number } | undefined;
  evidence: E;
}

/** What every scenario has, whatever its domain. */
export interface Scenario<E extends Evidence = Evidence> {
  domain: string;
  name: string;
  description?: string | undefined;
  seed: number;
  agents: Record<string, AgentSettings>;
  limits: Bounds;
  unanswered?: StandingInstruction | undefined;
  script: ScriptItem<E>[];
}

function scriptSchema<E extends Evidence>(evidence: z.ZodType<E>): z.ZodType<ScriptItem<E>[]> {
  const item = z
    .strictObject({
      atSeconds: z.int().min(0).optional().describe('The simulated time at which the evidence arrives.'),
      after: z
        .strictObject({ round: z.int().min(1), exchange: z.int().min(1) })
        .optional()
        .describe('The exchange after which the evidence arrives, in mid-round.'),
      evidence,
    })
    .refine(({ atSeconds, after }) => (atSeconds === undefined) !== (after === undefined), {
      error: 'say when it arrives, with either "atSeconds" or "after"',
    });
  return z
    .array(item)
    .max(LIMITS.scriptItems)
    .superRefine((items, context) => {
      const ids = items.map(({ evidence }) => evidence.id);
      requireUnique(context, ids, (index) => [index, 'evidence', 'id']);
    })
    .default([]);
}

type ScenarioFields<E extends Evidence> = { [Field in keyof Scenario<E>]-?: z.ZodType<Scenario<E>[Field]> } & {
  description: z.ZodOptional<z.ZodString>;
  unanswered: z.ZodOptional<typeof standingInstructionSchema>;
};

/** The fields that a domain spreads into its own scenario schema. */
export function scenarioFields<E extends Evidence>(domain: string, evidence: z.ZodType<E>): ScenarioFields<E> {
  return {
    domain: z.literal(domain),
    name: z.string().min(1).max(200),
    description: z.string().max(LIMITS.textLength).optional(),
    seed: seedSchema.default(1).describe('Seeds every random draw.'),
    agents: z.record(idSchema, agentSettingsSchema).default({}).describe('Settings by agent id.'),
    limits: boundsSchema.prefault({}),
    unanswered: standingInstructionSchema.optional(),
    script: scriptSchema(evidence),
  };
}

type Path = (string | number)[];

export function requireUnique(context: z.RefinementCtx, names: string[], pathOf: (index: number) => Path): void {
  const seen = new Set<string>();
  names.forEach((name, index) => {
    if (seen.has(name)) {
      context.addIssue({ code: 'custom', path: pathOf(index), message: `"${name}" is used twice; rename one` });
    }
    seen.add(name);
  });
}

/** Reports a name that refers to nothing in the form from which the loader suggests the nearest known one. */
export function requireKnown(context: z.RefinementCtx, path: Path, name: string, known: readonly string[]): void {
  if (!known.includes(name)) context.addIssue({ code: 'invalid_value', path, input: name, values: [...known] });
}
