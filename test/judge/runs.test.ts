import { expect, onTestFinished, test, vi } from 'vitest';
import { openJudging } from '../../features/evaluation/grader.ts';
import { Runs } from '../../features/evaluation/runs.ts';
import { evaluationOf } from '../../features/evaluation/store/index.ts';
import { Tallies } from '../../features/evaluation/store/tallies.ts';
import { openArchive } from '../../features/index.ts';
import { scratch } from '../harness/files.ts';

test('an overview never says that nothing is pending beside rates that lack a verdict', async () => {
  const archive = await openArchive({ MUSTER_DATA: scratch() });
  onTestFinished(archive.close);
  const { scorer } = await openJudging(archive);
  const { outputs, scores } = evaluationOf(archive.store);
  const [source, at] = ['file:cases', new Date().toISOString()];
  const subject = { output: 'Sent.', context: '', unverified: [] };
  const output = { id: 'o', source, name: 'o', position: 0, at, turn: null, subject };
  await outputs.add([output]);

  const read = Tallies.prototype.verdicts;
  vi.spyOn(Tallies.prototype, 'verdicts').mockImplementationOnce(async function (scope) {
    const verdicts = await read.call(this, scope);
    const score = { criterion: scorer.criteria[0].id, verdict: 'fail', quote: 'Sent.', explanation: 'It says so.' };
    const run = { ...scorer.key, source, criteria: scorer.criteria, at };
    await scores.add(run, [{ output, state: 'judged', scores: [score], callKey: null }]);
    return verdicts;
  });

  const runs = new Runs(archive.store, scorer);
  expect(await runs.overview({ source })).toMatchObject({ coverage: { pending: 1 } });
  const { coverage, criteria } = await runs.overview({ source });
  expect([coverage.pending, criteria[0].fail]).toEqual([0, 1]);
});
