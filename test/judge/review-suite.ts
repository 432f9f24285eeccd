import { expect, test } from 'vitest';
import { comparisonSchema, outputSchema, overviewSchema } from '../../features/evaluation/shapes.ts';
import { prune } from '../../service/incidents/prune.ts';
import { muster } from '../harness/command.ts';
import { DISPATCH, failuresIn, SENT } from '../harness/judge.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';
import { labelSuite } from './label-suite.ts';
import { judgeAndAgents, policyWith } from './labelling.ts';

/** Every query of the evaluation, through the API and the command. `database` gives the variables that choose one. */
export function reviewSuite(database) {
  labelSuite(database);

  test('an evaluator reads, labels, overrules, keeps a case through a prune, and compares policies', async () => {
    const model = await judgeAndAgents({ '1/budget': SENT, '1/health': DISPATCH });
    const admin = await openServer({ env: { ...model.env, ...(await database()) } });
    const [api, operator] = [await admin.as('evaluator'), await admin.as('operator')];
    expect((await api.read('/evaluation/runs')).runs).toMatchObject([{ judgeKind: 'claude', at: null }]);
    await admin.start('i', CLINIC, { status: 'closed' }, { agents: 'claude' });
    const overview = overviewSchema.parse(await api.until('/evaluation/overview', { coverage: { pending: 0 } }));
    const failsBy = (facet) => overview.by[facet].map(({ name, rates }) => [name, ...rates.map(({ fail }) => fail)]);
    expect(failsBy('agent')).toEqual([
      ['budget', 1, 0, 0, 0],
      ['health', 0, 1, 0, 0],
    ]);
    expect(failsBy('model')).toContainEqual(['claude-sonnet-5-6', 1, 1, 0, 0]);
    expect(failsBy('prompt')).toEqual([[expect.stringMatching(/^[0-9a-f]{8}$/), 1, 1, 0, 0]]);

    const first = await api.read('/evaluation/scores?limit=1');
    const second = await api.read(`/evaluation/scores?limit=1&cursor=${first.next}`);
    expect([first.scores[0].quote, second.scores[0].quote, second.next].sort()).toEqual([SENT, DISPATCH, null]);
    const [{ outputId }] = (await api.read('/evaluation/scores?agent=budget&incident=i')).scores;
    const path = `/evaluation/outputs/${outputId}`;
    const { turn, context, assessments } = outputSchema.parse(await api.read(path));
    expect(JSON.parse(context).view.observations.map(({ owner }) => owner)).toEqual(['budget']);
    expect(await api.read(`${path}?blind=true`)).toMatchObject({ context, assessments: [], labels: [] });

    const addCase = () => api.post('/evaluation/sets/hard/cases', { id: 'c', outputId });
    expect(await addCase()).toMatchObject({ status: 422, body: { detail: expect.stringContaining('no label') } });
    const blind = { id: 'l1', labels: { 'no-sent-claim': 'fail' }, blind: true };
    const overrule = { id: 'l2', labels: { 'no-sent-claim': 'pass' }, reason: 'A drill.' };
    const statuses = [];
    for (const [client, body] of [
      [operator, blind],
      [api, blind],
      [api, blind],
      [api, { ...overrule, id: 'l1' }],
      [api, { id: 'l3', labels: { polite: 'pass' } }],
      [api, overrule],
    ]) {
      statuses.push((await client.post(`${path}/labels`, body)).status);
    }
    expect(statuses).toEqual([403, 204, 204, 409, 422, 204]);
    expect(await api.read(path)).toMatchObject({
      assessments,
      labels: [{ kind: 'blind' }, { kind: 'review', by: 'evaluator', reason: 'A drill.' }],
    });
    const criterionOf = async (query) => (await api.read(`/evaluation/overview?${query}`)).criteria[0];
    expect(await criterionOf('')).toMatchObject({ fail: 1, agreement: { caught: 0, falseAlarms: 1 } });
    expect(await criterionOf('labels=blind')).toMatchObject({ agreement: { caught: 1, falseAlarms: 0 } });
    const { outputIds } = await api.read('/evaluation/sample');
    expect([outputIds.length, outputIds.includes(outputId)]).toEqual([overview.coverage.produced - 1, false]);

    expect([(await addCase()).status, (await addCase()).status]).toEqual([204, 204]);
    expect((await api.read('/evaluation/sets')).sets).toMatchObject([{ name: 'hard', cases: 1 }]);
    await prune(admin.archive, 0, false);
    expect(await admin.archive.store.spans.find(turn.spanId)).toMatchObject({ agent: 'budget' });
    const evaluate = async (...args) => JSON.parse((await muster(['eval', '--json', ...args], admin.env)).stdout);
    const set = await evaluate('--set', 'hard');
    expect(failuresIn(set)).toEqual(['i/1/1/budget no-sent-claim']);
    expect(set.cases[0].labels).toEqual(overrule.labels);

    const { policy } = await evaluate('--all', '--policy', policyWith({ 'no-sent-claim': 'vans' }));
    const comparison = await api.read(`/evaluation/comparison?toPolicy=${encodeURIComponent(policy)}`);
    expect(comparisonSchema.parse(comparison)).toMatchObject({
      paired: overview.coverage.produced,
      changes: [
        { name: 'i/1/1/budget', criterion: 'no-sent-claim', before: 'fail', after: 'pass', quote: SENT },
        { name: 'i/1/1/health', criterion: 'no-sent-claim', before: 'pass', after: 'fail', quote: 'vans' },
      ],
    });
    expect((await api.read('/evaluation/runs')).runs).toHaveLength(3);

    // A run that judged only some turns, on a criterion of its own, is sampled from those, the labelled one included.
    const part = await evaluate('--incident', 'i', '--policy', policyWith({ calm: 'vans' }), '--limit', '3');
    const sample = await api.read(`/evaluation/sample?policy=${encodeURIComponent(part.policy)}`);
    expect(overview.coverage.produced).toBeGreaterThan(3);
    expect(Object.values(sample.asked)).toEqual([['calm'], ['calm'], ['calm']]);
    expect(sample.outputIds).toContain(outputId);
    for (const id of sample.outputIds) {
      const saved = await api.post(`/evaluation/outputs/${id}/labels`, { id, labels: { calm: 'pass' }, blind: true });
      expect(saved.status).toBe(204);
    }
    expect((await api.read('/evaluation/sample')).outputIds).toEqual(outputIds);

    expect((await api.send('DELETE', `/evaluation/sets/hard/cases/${outputId}`)).status).toBe(204);
    expect((await api.get('/evaluation/sets/hard')).status).toBe(404);
    await prune(admin.archive, 0, false);
    expect(await admin.archive.store.spans.find(turn.spanId)).toBeFalsy();
    expect(await api.read(path)).toMatchObject({ context });
  });
}
