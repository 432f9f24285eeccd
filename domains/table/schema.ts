import { z } from 'zod';
import { LIMITS } from '../../protocol/limits.ts';
import { idSchema, requireKnown, requireUnique, scenarioFields } from '../../protocol/scenario.ts';
import { checkRule, writtenRuleSchema } from '../kit/rule.ts';

export const TABLE_LIMITS = {
  parties: LIMITS.speakersPerRound,
  issues: 32,
  optionsPerIssue: 1_000,
  deals: 2_000_000,
} as const;

const score = z.number().min(-1e6).max(1e6);

/** YAML reads an option such as `2027` or `true` as a number or a truth value, and its author means the text. */
const nameSchema = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string().min(1).max(100),
);

export const evidenceSchema = z.discriminatedUnion('kind', [
  z.strictObject({ id: idSchema, kind: z.literal('threshold-changed'), party: z.string().max(100), threshold: score }),
  z.strictObject({ id: idSchema, kind: z.literal('option-withdrawn'), issue: nameSchema, option: nameSchema }),
]);

export const planSchema = z.strictObject({
  choices: z
    .array(z.strictObject({ issue: z.string().max(100), option: z.string().max(100) }))
    .max(TABLE_LIMITS.issues),
});

const issueSchema = z.strictObject({
  id: nameSchema,
  options: z.array(nameSchema).min(1).max(TABLE_LIMITS.optionsPerIssue),
});

const partySchema = z.strictObject({
  id: idSchema,
  name: z.string().min(1).max(200).optional(),
  threshold: score.describe('The least total at which the party can accept a deal.'),
  scores: z.record(z.string(), z.array(score)).describe('By issue, one score for each option, in their order.'),
  private: z.boolean().optional().describe('The party never discloses its scores or its threshold.'),
});

const shapeSchema = z.strictObject({
  ...scenarioFields('table', evidenceSchema),
  rule: writtenRuleSchema.default('unanimous'),
  issues: z.array(issueSchema).min(1).max(TABLE_LIMITS.issues),
  parties: z.array(partySchema).min(1).max(TABLE_LIMITS.parties),
});

export type TableScenario = z.infer<typeof shapeSchema>;
export type TableEvidence = z.infer<typeof evidenceSchema>;
export type Deal = z.infer<typeof planSchema>;

export const scenarioSchema = shapeSchema.superRefine((scenario, context) => {
  checkIssues(scenario, context);
  checkParties(scenario, context);
  checkScript(scenario, context);
});

function checkIssues({ issues }: TableScenario, context: z.RefinementCtx): void {
  requireUnique(
    context,
    issues.map(({ id }) => id),
    (index) => ['issues', index, 'id'],
  );
  issues.forEach(({ options }, at) => {
    requireUnique(context, options, (index) => ['issues', at, 'options', index]);
  });
  const deals = issues.reduce((product, { options }) => product * options.length, 1);
  if (deals > TABLE_LIMITS.deals) {
    const message = `these options make ${deals} deals, and the limit is ${TABLE_LIMITS.deals}; remove some issues or options`;
    context.addIssue({ code: 'custom', path: ['issues'], message });
  }
}

function checkParties({ parties, issues, rule }: TableScenario, context: z.RefinementCtx): void {
  const ids = parties.map(({ id }) => id);
  requireUnique(context, ids, (index) => ['parties', index, 'id']);
  parties.forEach(({ scores }, at) => {
    const strangers = Object.keys(scores).filter((name) => !issues.some(({ id }) => id === name));
    for (const name of strangers)
      requireKnown(
        context,
        ['parties', at, 'scores', name],
        name,
        issues.map(({ id }) => id),
      );
    for (const { id, options } of issues) {
      const given = Object.hasOwn(scores, id) ? scores[id]?.length : undefined;
      if (given === options.length || (given === undefined && strangers.length > 0)) continue;
      const message = `"${id}" has ${options.length} options and ${given ?? 'no'} scores here; give one score for each option`;
      context.addIssue({ code: 'custom', path: ['parties', at, 'scores', id], message });
    }
  });
  checkRule(rule, ids, context);
}

function checkScript({ script, parties, issues }: TableScenario, context: z.RefinementCtx): void {
  script.forEach(({ evidence }, index) => {
    const path = (field: string): (string | number)[] => ['script', index, 'evidence', field];
    if (evidence.kind === 'threshold-changed') {
      requireKnown(
        context,
        path('party'),
        evidence.party,
        parties.map(({ id }) => id),
      );
      return;
    }
    const issue = issues.find(({ id }) => id === evidence.issue);
    if (issue) requireKnown(context, path('option'), evidence.option, issue.options);
    else
      requireKnown(
        context,
        path('issue'),
        evidence.issue,
        issues.map(({ id }) => id),
      );
  });
}
