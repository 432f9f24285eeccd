import { z } from 'zod';
import type { Session } from '../../features/access/shapes.ts';
import { readCaseSet } from '../../features/evaluation/cases/read.ts';
import { openJudging } from '../../features/evaluation/grader.ts';
import { addToCaseSet, describeOutput, labelOutput, removeFromCaseSet } from '../../features/evaluation/review.ts';
import { Runs } from '../../features/evaluation/runs.ts';
import * as shapes from '../../features/evaluation/shapes.ts';
import { evaluationOf } from '../../features/evaluation/store/index.ts';
import { idSchema } from '../../protocol/scenario.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

const params = z.object({ id: z.string() });

export function addEvaluationRoutes(router: Router, { archive }: Services): void {
  const { store } = archive;
  // Read once, as the worker does, so that both go by the same policy if its file is edited.
  const judging = openJudging(archive);
  judging.catch(() => {});
  const runs = async (): Promise<Runs> => new Runs(store, (await judging).scorer);
  const needs = 'read';

  /** Every route that gives out verdicts must call this, or a label given beside them could pass for blind. */
  async function noteShown(session: Session, outputIds: string[], verdicts: 'in sight' | 'hidden'): Promise<void> {
    if (!session.permissions.includes('evaluate')) return;
    await evaluationOf(store).sightings.noteShown(outputIds, session.name, verdicts);
  }

  router.add(
    'GET /evaluation/runs',
    {
      name: 'listEvaluationRuns',
      summary: 'What has been scored, under which policy and judge.',
      needs,
      result: shapes.runListSchema,
    },
    async () => (await runs()).list(),
  );

  router.add(
    'GET /evaluation/overview',
    {
      name: 'getEvaluation',
      summary: "A run's coverage, fail rates and agreement with labels.",
      needs,
      query: shapes.overviewQuerySchema,
      result: shapes.overviewSchema,
    },
    async ({ query }) => (await runs()).overview(query, query.labels),
  );

  router.add(
    'GET /evaluation/scores',
    {
      name: 'listScores',
      summary: "A run's scores, filtered and paged.",
      needs: 'read-secrets',
      query: shapes.scoreQuerySchema,
      result: shapes.scorePageSchema,
    },
    async ({ query, session }) => {
      const page = await (await runs()).scores(query);
      await noteShown(
        session,
        page.scores.map(({ outputId }) => outputId),
        'in sight',
      );
      return page;
    },
  );

  router.add(
    'GET /evaluation/comparison',
    {
      name: 'compareRuns',
      summary: 'Two runs, the verdicts on which they differ, and whether that is beyond chance.',
      needs: 'read-secrets',
      query: shapes.comparisonQuerySchema,
      result: shapes.comparisonSchema,
    },
    async ({ query, session }) => {
      const comparison = await (await runs()).compare(query);
      const ids = comparison.changes.flatMap(({ beforeId, afterId }) =>
        [beforeId, afterId].filter((id) => id !== null),
      );
      await noteShown(session, ids, 'in sight');
      return comparison;
    },
  );

  router.add(
    'GET /evaluation/sample',
    {
      name: 'sampleOutputs',
      summary: "A random sample of a run's outputs that you have not yet labelled blind.",
      needs: 'read-secrets',
      query: shapes.sampleQuerySchema,
      result: shapes.sampleSchema,
    },
    async ({ query, session }) => (await runs()).sample(query, query.limit, session.name),
  );

  router.add(
    'GET /evaluation/outputs/{id}',
    {
      name: 'getOutput',
      summary: 'An output, what its author could see, and every verdict on it.',
      needs: 'read-secrets',
      params,
      query: z.object({ blind: z.stringbool().default(false) }),
      result: shapes.outputSchema,
    },
    async ({ params: { id }, query: { blind }, session }) => {
      const output = await describeOutput(archive, id, blind);
      await noteShown(session, [id], blind ? 'hidden' : 'in sight');
      return output;
    },
  );

  router.add(
    'POST /evaluation/outputs/{id}/labels',
    {
      name: 'labelOutput',
      summary: 'Label an output, or overrule a verdict.',
      needs: 'evaluate',
      params,
      body: shapes.labelRequestSchema,
      status: 204,
    },
    async ({ params: { id }, body, session }) =>
      labelOutput(
        store,
        id,
        body,
        session.name,
        (await judging).scorer.criteria.map((criterion) => criterion.id),
      ),
  );

  router.add(
    'GET /evaluation/sets',
    { name: 'listCaseSets', summary: 'The case sets.', needs, result: shapes.caseSetListSchema },
    async () => ({ sets: await evaluationOf(store).caseSets.list() }),
  );

  router.add(
    'POST /evaluation/sets/{id}/cases',
    {
      name: 'addCase',
      summary: 'Add a labelled output to a case set, which its first case makes.',
      needs: 'evaluate',
      params: z.object({ id: idSchema }),
      body: shapes.caseRequestSchema,
      status: 204,
    },
    ({ params: { id }, body, session }) => addToCaseSet(archive, id, body, session.name),
  );

  router.add(
    'GET /evaluation/sets/{id}',
    {
      name: 'getCaseSet',
      summary: "A set's cases, with their labels.",
      needs: 'read-secrets',
      params,
      result: shapes.caseSetSchema,
    },
    async ({ params: { id } }) => ({
      cases: (await readCaseSet(store, id)).map(({ subject, ...kept }) => ({ ...kept, output: subject.output })),
    }),
  );

  router.add(
    'DELETE /evaluation/sets/{id}/cases/{outputId}',
    {
      name: 'removeCase',
      summary: 'Take an output out of a case set. The set ends with its last case.',
      needs: 'evaluate',
      params: params.extend({ outputId: z.string() }),
      status: 204,
    },
    ({ params: { id, outputId } }) => removeFromCaseSet(store, id, outputId),
  );
}
