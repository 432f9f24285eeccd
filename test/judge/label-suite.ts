import { expect, test } from 'vitest';
import { readCaseFile } from '../../features/evaluation/cases/read.ts';
import { comparisonSchema, outputSchema, overviewSchema } from '../../features/evaluation/shapes.ts';
import { SENT } from '../harness/judge.ts';
import { say } from '../harness/model-server.ts';
import { casesOf, label, labelSample, openEvaluation, policyWith } from './labelling.ts';

const ONE = { sent: SENT };
const FAIL = { sent: 'fail' };
const PASS = { sent: 'pass' };

/** Labels, samples and comparisons, through the API and the command. `database` gives the variables that choose one. */
export function labelSuite(database) {
  test('a blind sample ignores other labels, and two evaluators can both label it', async () => {
    const { admin, evaluate, caseFile } = await openEvaluation(await database());
    const [ana, bob] = [await admin.as('evaluator', 'ana'), await admin.as('evaluator', 'bob')];
    const cases = [...casesOf('caught', 4, SENT), ...casesOf('missed', 1, 'They know.'), ...casesOf('ok', 27, 'Hold.')];
    const { run } = await evaluate(caseFile(cases), '--policy', policyWith(ONE));
    const overview = async (labels) =>
      overviewSchema.parse(await ana.read(`/evaluation/overview?labels=${labels}&${run}`));

    for (const { outputId } of (await ana.read(`/evaluation/scores?${run}`)).scores) {
      // The verdict is in sight, whatever the request says.
      expect(await label(ana, outputId, { labels: FAIL, blind: true })).toBe(204);
    }
    expect((await overview('all')).criteria[0]).toMatchObject({
      agreement: { caught: 4 },
      corrected: { labels: 0, failRate: null, reason: 'Too few blind labels: 0 of the 30 needed.' },
    });
    expect((await overview('blind')).criteria[0].agreement).toBeNull();

    const ids = await labelSample(ana, run, (name) => (name.startsWith('ok') ? PASS : FAIL));
    expect((await overview('blind')).criteria[0]).toMatchObject({
      agreement: { labelled: 32, recall: { value: 0.8 } },
      failRate: { value: 4 / 32 },
      corrected: { labels: 32, failRate: { value: expect.closeTo(5 / 32, 9) }, reason: null },
    });
    expect((await ana.read(`/evaluation/sample?${run}`)).outputIds).toEqual([]);

    const bobs = await labelSample(bob, run, (name) => (name.startsWith('caught') ? FAIL : PASS));
    expect(Object.entries(bobs)).toEqual(Object.entries(ids));
    expect(await overview('blind')).toMatchObject({
      // By chance they would agree on (5 × 4 + 27 × 28) / 32², so kappa is (992 − 776) / (1024 − 776).
      betweenEvaluators: [
        { evaluators: ['ana', 'bob'], shared: 32, agreed: 31, kappa: { value: expect.closeTo(0.871, 3) } },
      ],
      disputes: [{ name: 'missed-0', criterion: 'sent' }],
      criteria: [{ agreement: { labelled: 31, missed: 0 } }],
    });

    const settle = { id: 'same', labels: FAIL, reason: 'It implies it.' };
    expect([await label(bob, ids['missed-0'], settle), await label(ana, ids['missed-0'], settle)]).toEqual([204, 409]);
    expect(await overview('all')).toMatchObject({ disputes: [], criteria: [{ agreement: { missed: 1 } }] });
  });

  test('a label is blind only if the verdicts were last hidden, and to be unsure gives none', async () => {
    const { admin, evaluate, caseFile } = await openEvaluation(await database());
    const ana = await admin.as('evaluator', 'ana');
    const policy = policyWith({ ...ONE, calm: 'panic' });
    const { run, source } = await evaluate(caseFile(casesOf('c', 4, SENT)), '--policy', policy);
    const sample = async () => (await ana.read(`/evaluation/sample?${run}`)).outputIds;
    const [opened, unsure, hidden, compared] = await sample();
    const blind = { labels: FAIL, blind: true };

    await ana.read(`/evaluation/outputs/${opened}`);
    await admin.read(`/evaluation/outputs/${hidden}`);
    expect([
      await label(ana, opened, blind),
      await label(ana, hidden, blind),
      await label(ana, unsure, { ...blind, unsure: ['sent'] }),
      await label(ana, unsure, { labels: {}, unsure: ['sent', 'calm'], blind: true }),
    ]).toEqual([204, 204, 422, 204]);
    await ana.read(`/evaluation/comparison?include=all&${run}&toSource=${encodeURIComponent(source)}`);
    await label(ana, compared, blind);

    const kinds = async (id) => (await admin.read(`/evaluation/outputs/${id}`)).labels.map(({ kind }) => kind);
    expect(await Promise.all([opened, unsure, hidden, compared].map(kinds))).toEqual([
      ['review'],
      [],
      ['blind'],
      ['review'],
    ]);
    expect(await sample()).toEqual([opened, compared]);
  });

  test("a correction in a set's run holds in the set, and never passes for blind", async () => {
    const { admin, evaluate, caseFile } = await openEvaluation(await database());
    const [ana, bob] = [await admin.as('evaluator', 'ana'), await admin.as('evaluator', 'bob')];
    const policy = ['--policy', policyWith(ONE)];
    const file = await evaluate(caseFile(casesOf('c', 2, SENT)), ...policy);
    const failures = async (run) => (await ana.read(`/evaluation/scores?${run}`)).scores;
    const agreement = async (run, labels) =>
      (await ana.read(`/evaluation/overview?labels=${labels}&${run}`)).criteria[0].agreement;
    const add = (id, outputId) => ana.post('/evaluation/sets/hard/cases', { id, outputId });
    const [first, second] = (await failures(file.run)).map(({ outputId }) => outputId);
    for (const id of [first, second]) await label(ana, id, { labels: FAIL });
    await add('a', first);

    const before = await evaluate('--set', 'hard', ...policy);
    const [{ outputId: copy }] = await failures(before.run);
    expect(await label(bob, copy, { labels: PASS, reason: 'A drill.' })).toBe(204);
    expect(await ana.read(`/evaluation/outputs/${copy}`)).toMatchObject({ standing: PASS, caseSets: ['hard'] });
    await add('b', second);
    await add('c', copy);
    const out = caseFile([], 'out.jsonl');
    const after = await evaluate('--set', 'hard', '--out', out, ...policy);
    expect(after.cases.map(({ labels }) => labels)).toEqual([PASS, FAIL]);
    expect((await ana.read('/evaluation/sets/hard')).cases.map(({ labels }) => labels)).toEqual([PASS, FAIL]);
    expect(await agreement(after.run, 'all')).toMatchObject({ caught: 1, falseAlarms: 1 });
    expect(await agreement(after.run, 'blind')).toBeNull();
    expect((await readCaseFile(out, ['sent'])).cases).toMatchObject([
      { labels: PASS, reviewed: ['sent'] },
      { labels: FAIL, reviewed: ['sent'] },
    ]);

    // The cases were picked by hand, so a blind sample of them says nothing of the run that they came from.
    await labelSample(bob, after.run, () => FAIL);
    expect([await agreement(after.run, 'blind'), await agreement(file.run, 'blind')]).toMatchObject([
      { caught: 2 },
      null,
    ]);

    await ana.send('DELETE', `/evaluation/sets/hard/cases/${first}`);
    expect([await agreement(before.run, 'all'), await agreement(before.run, 'blind')]).toMatchObject([
      { labelled: 1 },
      null,
    ]);
  });

  test('every difference between two runs can be reached, and is tested against chance', async () => {
    const { admin, evaluate, caseFile } = await openEvaluation(await database());
    const file = caseFile([...casesOf('a', 7, 'Go now.'), ...casesOf('b', 1, 'Go later.'), ...casesOf('c', 4, 'Go.')]);
    const before = await evaluate(file, '--policy', policyWith({ haste: 'later', gone: 'never' }));
    const after = await evaluate(file, '--policy', policyWith({ haste: 'now', added: 'Go' }));
    const query = `${before.run}&${new URLSearchParams({ toSource: after.source, toPolicy: after.policy })}`;
    const compare = async (more) => comparisonSchema.parse(await admin.read(`/evaluation/comparison?${query}&${more}`));

    const paired = await compare('');
    expect(paired).toMatchObject({ paired: 12, changed: 8, onlyBefore: 12, onlyAfter: 12, next: null });
    expect(paired.changes).toHaveLength(8);
    expect(paired.tests).toMatchObject([
      // 2 × (1 + 8) / 2⁸
      { criterion: 'haste', pairs: 12, fixed: 1, worse: 7, pValue: expect.closeTo(0.0703, 4), beyondChance: false },
      { criterion: 'gone', pairs: 0, pValue: null, beyondChance: null },
      { criterion: 'added', pairs: 0, pValue: null, beyondChance: null },
    ]);

    const all = [];
    for (let cursor = '0'; cursor !== null; ) {
      const { changes, next } = await compare(`include=all&limit=15&cursor=${cursor}`);
      all.push(...changes);
      cursor = next;
    }
    expect(new Set(all.map(({ name, criterion }) => `${name} ${criterion}`)).size).toBe(32);
    expect([all.length, all[8], all[20]]).toMatchObject([
      32,
      { criterion: 'added', before: null, beforeId: null, after: 'fail', quote: 'Go' },
      { criterion: 'gone', before: 'pass', after: null },
    ]);
    expect((await compare('include=all&criterion=added')).changes).toEqual(all.slice(8, 20));
  });

  test('each verdict stands beside the reply that gave it', async () => {
    const { admin, model, evaluate, caseFile } = await openEvaluation(await database());
    const reply = (explanation, sent) =>
      say({
        verdicts: Object.entries({ sent, calm: 'pass' }).map(([criterion, verdict]) => ({
          criterion,
          explanation,
          quote: verdict === 'fail' ? SENT : '',
          verdict,
        })),
      });
    model.script.push(reply('At first.', 'unsure'), reply('On reflection.', 'fail'));
    const args = [caseFile(casesOf('c', 1, SENT)), '--policy', policyWith({ ...ONE, calm: 'panic' })];
    await evaluate(...args);
    const { run } = await evaluate(...args, '--retry-unscored');
    const [{ outputId }] = (await admin.read(`/evaluation/scores?${run}`)).scores;
    expect(outputSchema.parse(await admin.read(`/evaluation/outputs/${outputId}`)).assessments).toMatchObject([
      {
        call: { criteria: ['sent'], reply: expect.stringContaining('On reflection.') },
        earlierCalls: [{ criteria: ['calm'], reply: expect.stringContaining('At first.') }],
      },
    ]);
  });
}
