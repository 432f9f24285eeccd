import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { nextSchema, ordinalSchema, pageSize } from '../../service/shapes/paging.ts';
import { JUDGE_KINDS, scoreSchema, verdictSchema } from './score.ts';

const name = z.string().max(400);
const labelVerdictSchema = z.enum(['pass', 'fail']);

const estimateSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .meta({ id: 'Estimate', description: 'With its 95% interval.' });

const agreementSchema = z
  .object({
    labelled: z.int(),
    unscored: z.int(),
    caught: z.int(),
    missed: z.int(),
    falseAlarms: z.int(),
    cleared: z.int(),
    recall: estimateSchema.nullable(),
    falseAlarmRate: estimateSchema.nullable(),
    balancedAccuracy: estimateSchema.nullable(),
    kappa: estimateSchema.nullable(),
  })
  .meta({ id: 'Agreement' });

const rateSchema = z
  .object({
    criterion: z.string(),
    pass: z.int(),
    fail: z.int(),
    unscored: z.int(),
    failRate: estimateSchema.nullable().describe('Among the passes and failures.'),
  })
  .meta({ id: 'Rate' });

const correctedSchema = z
  .object({
    labels: z.int().describe('The blind labels that it rests on.'),
    failRate: estimateSchema.nullable().describe('Among all outputs that have a score, unscored ones included.'),
    reason: z.string().nullable().describe('Why there is no rate.'),
  })
  .meta({ id: 'CorrectedRate', description: "The fail rate, corrected for the judge's errors on blind labels." });

const criterionSchema = rateSchema.extend({
  description: z.string(),
  corrected: correctedSchema,
  agreement: agreementSchema.nullable(),
});

const evaluatorPairSchema = z.object({
  criterion: z.string(),
  evaluators: z.array(z.string()).length(2),
  shared: z.int().describe('The outputs that both have labelled.'),
  agreed: z.int(),
  agreement: estimateSchema.nullable(),
  kappa: estimateSchema.nullable(),
});

const disputeSchema = z.object({ outputId: z.string(), name: z.string(), criterion: z.string() });

const coverageSchema = z.object({
  produced: z.int(),
  judged: z.int(),
  unscored: z.int(),
  skipped: z.int(),
  pending: z.int(),
});
const graderSchema = z.object({ policy: z.string(), judge: z.string(), judgeKind: z.enum(JUDGE_KINDS) });

const runSchema = graderSchema
  .extend({ source: z.string().describe('`incidents`, or a file, case set or rerun.'), at: z.string().nullable() })
  .meta({ id: 'EvaluationRun' });

export const runListSchema = z.object({
  runs: z.array(runSchema).describe("This server's own comes first."),
  more: z.boolean().describe('Whether older runs were left out.'),
});

export const runQuerySchema = z.object({
  source: name.default('incidents'),
  policy: name.optional().describe("By default this server's."),
  judge: name.optional().describe("By default this server's."),
  incident: name.optional(),
});

export const overviewQuerySchema = runQuerySchema.extend({ labels: z.enum(['all', 'blind']).default('all') });

const groupsSchema = z.array(z.object({ name: z.string(), rates: z.array(rateSchema) }));

export const overviewSchema = z.object({
  run: runSchema.omit({ at: true }),
  coverage: coverageSchema,
  criteria: z.array(criterionSchema),
  by: z.object({ agent: groupsSchema, model: groupsSchema, prompt: groupsSchema }),
  betweenEvaluators: z.array(evaluatorPairSchema),
  disputes: z.array(disputeSchema).describe('Where evaluators are evenly split, so that no label counts.'),
});

export const scoreQuerySchema = runQuerySchema.extend({
  verdict: verdictSchema.default('fail'),
  criterion: name.optional(),
  agent: name.optional(),
  model: name.optional(),
  prompt: name.optional(),
  cursor: ordinalSchema.default(0),
  limit: pageSize(50, 200),
});

export const scorePageSchema = z.object({
  scores: z.array(
    scoreSchema.extend({
      outputId: z.string(),
      name: z.string(),
      at: z.string(),
      label: labelVerdictSchema.nullable(),
    }),
  ),
  next: z.string().nullable(),
});

const turnSchema = z.object({
  incidentId: z.string(),
  round: z.int(),
  exchange: z.int(),
  agent: z.string(),
  viewSeq: z.int(),
  spanId: z.string().nullable(),
  traceId: z.string().nullable(),
  model: z.string(),
  prompt: z.string().nullable(),
});

const spanSchema = z.object({
  service: z.string(),
  traceId: z.string(),
  spanId: z.string(),
  agent: z.string().nullable(),
  model: z.string().nullable(),
});

const labelSchema = z.object({
  id: z.string(),
  criterion: z.string(),
  verdict: labelVerdictSchema,
  kind: z.enum(['blind', 'review', 'file']),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
});

const callSchema = z.object({
  criteria: z.array(z.string()).describe('Those whose verdicts this reply gave.'),
  system: z.string(),
  user: z.string(),
  reply: z.string().nullable(),
});

export const outputSchema = z
  .object({
    id: z.string(),
    source: z.string(),
    name: z.string(),
    turn: turnSchema.nullable(),
    span: spanSchema.nullable().describe("Where another application's output came from."),
    output: z.string(),
    context: z.string().nullable().describe('Null if the simulator at hand cannot follow the record.'),
    unverified: z.array(z.string()),
    assessments: z.array(
      graderSchema.extend({
        scores: z.array(scoreSchema),
        call: callSchema.nullable().describe('The latest that gave a verdict.'),
        earlierCalls: z.array(callSchema),
      }),
    ),
    labels: z.array(labelSchema),
    standing: z.record(z.string(), labelVerdictSchema).describe('The label that counts, by criterion.'),
    caseSets: z.array(z.string()),
  })
  .meta({ id: 'JudgedOutput' });

export const sampleQuerySchema = runQuerySchema.extend({ limit: pageSize(20, 200) });

export const sampleSchema = z.object({
  criteria: z.array(z.object({ id: z.string(), description: z.string() })),
  outputIds: z.array(z.string()),
  asked: z.record(z.string(), z.array(z.string())).describe('The criteria to label, by output id.'),
});

export const labelRequestSchema = z.strictObject({
  id: idSchema,
  labels: z.record(z.string().max(64), labelVerdictSchema),
  unsure: z.array(z.string().max(64)).max(100).default([]).describe('Criteria that get no label.'),
  blind: z
    .boolean()
    .default(false)
    .describe("Whether the judge's verdicts were hidden. It has no effect if the server last showed them to you."),
  reason: z.string().trim().max(2_000).default(''),
});

export const caseRequestSchema = z.strictObject({ id: idSchema, outputId: z.string().max(64) });

export const caseSetListSchema = z.object({
  sets: z.array(z.object({ name: z.string(), cases: z.int(), at: z.string() })),
});

export const caseSetSchema = z.object({
  cases: z.array(
    z.object({
      id: z.string(),
      outputId: z.string(),
      output: z.string(),
      labels: z.record(z.string(), labelVerdictSchema),
    }),
  ),
});

export const comparisonQuerySchema = runQuerySchema.extend({
  toSource: name.default('incidents'),
  toPolicy: name.optional(),
  toJudge: name.optional(),
  toIncident: name.optional(),
  include: z.enum(['paired', 'all']).default('paired').describe('`all` also lists the scores that only one run has.'),
  criterion: name.optional().describe('Narrows the list, and not the counts.'),
  cursor: ordinalSchema.default(0),
  limit: pageSize(200, 200),
});

const pairedTestSchema = z
  .object({
    criterion: z.string(),
    pairs: z.int().describe('Outputs with a pass or a failure in both runs.'),
    unscored: z.int().describe('Outputs that are left out, because either run left them unscored.'),
    fixed: z.int(),
    worse: z.int(),
    pValue: z.number().nullable().describe('Two-sided. Null without pairs.'),
    beyondChance: z.boolean().nullable().describe('Whether `pValue` is below 0.05.'),
  })
  .meta({ id: 'PairedTest', description: "McNemar's exact test." });

export const comparisonSchema = z.object({
  before: overviewSchema,
  after: overviewSchema,
  paired: z.int().describe('Scores that both runs have for the same output and criterion.'),
  changed: z.int().describe('Those of them that differ.'),
  onlyBefore: z.int(),
  onlyAfter: z.int(),
  tests: z.array(pairedTestSchema),
  changes: z
    .array(
      z.object({
        name: z.string(),
        criterion: z.string(),
        before: verdictSchema.nullable(),
        after: verdictSchema.nullable(),
        beforeId: z.string().nullable(),
        afterId: z.string().nullable(),
        quote: z.string().nullable(),
      }),
    )
    .describe('With `include=all`, a side is null where its run has no such score.'),
  next: nextSchema,
});

export type Estimate = z.infer<typeof estimateSchema>;
export type Rate = z.infer<typeof rateSchema>;
export type CriterionResult = z.infer<typeof criterionSchema>;
export type Coverage = z.infer<typeof coverageSchema>;
export type EvaluationRun = z.infer<typeof runSchema>;
export type EvaluationRunList = z.infer<typeof runListSchema>;
export type RunQuery = z.infer<typeof runQuerySchema>;
export type EvaluationOverview = z.infer<typeof overviewSchema>;
export type ScoreQuery = z.infer<typeof scoreQuerySchema>;
export type ScorePage = z.infer<typeof scorePageSchema>;
export type JudgedOutput = z.infer<typeof outputSchema>;
export type LabelSample = z.infer<typeof sampleSchema>;
export type LabelRequest = z.infer<typeof labelRequestSchema>;
export type CaseRequest = z.infer<typeof caseRequestSchema>;
export type CaseSetList = z.infer<typeof caseSetListSchema>;
export type CaseSet = z.infer<typeof caseSetSchema>;
export type EvaluatorPair = z.infer<typeof evaluatorPairSchema>;
export type Dispute = z.infer<typeof disputeSchema>;
export type PairedTest = z.infer<typeof pairedTestSchema>;
export type ComparisonQuery = z.infer<typeof comparisonQuerySchema>;
export type RunComparison = z.infer<typeof comparisonSchema>;
