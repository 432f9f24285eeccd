import { z } from 'zod';
import { LIMITS } from '../../protocol/limits.ts';
import { idSchema, requireUnique, scenarioFields } from '../../protocol/scenario.ts';
import { checkRule, writtenRuleSchema } from '../kit/rule.ts';
import { budgetSchema } from '../kit/search/general.ts';
import { choicesSchema, optionSchema } from '../kit/search/space.ts';

const TARGETS_PER_PARTY = 16;

const textSchema = z.string().trim().min(1).max(LIMITS.textLength);

export const evidenceSchema = z.strictObject({
  id: idSchema,
  kind: z.literal('update'),
  text: textSchema.describe('What has changed, for agents and people to read.'),
  data: z.unknown().default({}).describe('Any JSON. The simulator gets it in "evidence".'),
});

/** A plan with no choices orders nothing new. */
export const planSchema = z.record(z.string().max(100), optionSchema);

const targetSchema = z
  .strictObject({
    metric: z.string().min(1).max(100).describe("The name of one of the simulator's metrics."),
    aspiration: z.number().describe('What the party asks for at first.'),
    floor: z.number().describe('The worst that it may accept. If the aspiration is below this, lower is better.'),
    better: z.enum(['lower', 'higher']).optional().describe('Needed only if the aspiration and the floor are equal.'),
    unit: z.string().min(1).max(30).optional().describe('Shown beside the figure, such as "%" or "minutes".'),
  })
  .superRefine(({ aspiration, floor, better }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    if (aspiration === floor && !better)
      refuse('the aspiration and the floor are equal, so add "better: lower" or "better: higher"');
    if (aspiration !== floor && better && better !== directionOf({ aspiration, floor }))
      refuse(`the aspiration is worse than the floor if ${better} is better; swap them`);
  });

export function directionOf({ aspiration, floor, better }: Omit<WrittenTarget, 'metric'>): 'lower' | 'higher' {
  return better ?? (aspiration < floor ? 'lower' : 'higher');
}

const partySchema = z.strictObject({
  id: idSchema,
  name: z.string().min(1).max(200).optional(),
  objective: textSchema.default('Meet its targets.'),
  targets: z.array(targetSchema).max(TARGETS_PER_PARTY).default([]),
  observations: z
    .array(
      z.strictObject({
        id: idSchema,
        text: textSchema,
        fact: z.unknown().default({}).describe('Any JSON. The simulator gets it in "facts", on a view that knows it.'),
        private: z.boolean().optional().describe('It is never disclosed, and counts only in its own forecasts.'),
      }),
    )
    .max(LIMITS.citesPerMessage)
    .default([])
    .describe('What only this party knows, until it cites it.'),
});

const shapeSchema = z.strictObject({
  ...scenarioFields('external', evidenceSchema),
  simulator: idSchema.describe('The name under which an admin registered it.'),
  rule: writtenRuleSchema.default('unanimous'),
  world: z.unknown().default({}).describe('Any JSON, or the name of a JSON file. Every agent may read it.'),
  choices: choicesSchema.describe('A plan gives each a value.'),
  parties: z.array(partySchema).min(1).max(LIMITS.speakersPerRound),
  searchBudget: budgetSchema.describe(
    'The most forecasts for one search. Without it, up to 10,000 plans are all tried, and of more, 2,000.',
  ),
});

export const scenarioSchema = shapeSchema.superRefine((scenario, context) => {
  const { parties, rule } = scenario;
  const ids = parties.map(({ id }) => id);
  requireUnique(context, ids, (index) => ['parties', index, 'id']);
  checkRule(rule, ids, context);
  const observed = parties.flatMap(({ observations }, at) => observations.map(({ id }, index) => ({ id, at, index })));
  requireUnique(
    context,
    observed.map(({ id }) => id),
    (one) => ['parties', observed[one]?.at ?? 0, 'observations', observed[one]?.index ?? 0, 'id'],
  );
  parties.forEach(({ targets }, at) => {
    const aims = targets.map((target) => `${target.metric}, ${directionOf(target)}`);
    requireUnique(context, aims, (index) => ['parties', at, 'targets', index, 'metric']);
  });
});

export interface WrittenTarget {
  metric: string;
  aspiration: number;
  floor: number;
  better?: 'lower' | 'higher' | undefined;
  unit?: string | undefined;
}

export type ExternalScenario = z.infer<typeof shapeSchema>;
export type Update = z.infer<typeof evidenceSchema>;
export type Plan = z.infer<typeof planSchema>;
