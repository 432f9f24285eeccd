import { z } from 'zod';
import { idSchema } from '../../protocol/scenario.ts';
import { ordinalSchema, pageSize } from '../../service/shapes/paging.ts';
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

const criterionSchema = rateSchema.extend({ description: z.string(), agreement: agreementSchema.nullable() });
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

export const runListSchema = z.object({ runs: z.array(runSchema).describe("This server's own comes first.") });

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

const labelSchema = z.object({
  id: z.string(),
  criterion: z.string(),
  verdict: labelVerdictSchema,
  kind: z.enum(['blind', 'review', 'file']),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
});

export const outputSchema = z
  .object({
    id: z.string(),
    source: z.string(),
    name: z.string(),
    turn: turnSchema.nullable(),
    output: z.string(),
    context: z.string().nullable().describe('Null if the simulator at hand cannot follow the record.'),
    unverified: z.array(z.string()),
    assessments: z.array(
      graderSchema.extend({
        scores: z.array(scoreSchema),
        call: z.object({ system: z.string(), user: z.string(), reply: z.string().nullable() }).nullable(),
      }),
    ),
    labels: z.array(labelSchema),
    caseSets: z.array(z.string()),
  })
  .meta({ id: 'JudgedOutput' });

export const sampleQuerySchema = runQuerySchema.extend({ limit: pageSize(20, 200) });

export const sampleSchema = z.object({
  criteria: z.array(z.object({ id: z.string(), description: z.string() })),
  outputIds: z.array(z.string()),
});

export const labelRequestSchema = z.strictObject({
  id: idSchema,
  labels: z.record(z.string().max(64), labelVerdictSchema),
  blind: z.boolean().default(false).describe("Whether the judge's verdicts were hidden."),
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
});

export const comparisonSchema = z.object({
  before: overviewSchema,
  after: overviewSchema,
  paired: z.int().describe('Scores that both runs have for the same output and criterion.'),
  changed: z.int(),
  changes: z.array(
    z.object({
      name: z.string(),
      criterion: z.string(),
      before: verdictSchema,
      after: verdictSchema,
      beforeId: z.string(),
      afterId: z.string(),
      quote: z.string().nullable(),
    }),
  ),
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
export type RunComparison = z.infer<typeof comparisonSchema>;
