import { expect, test } from 'vitest';
import { entryDataSchemas } from '../../protocol/record/entry.ts';
import { simulate } from './simulate.ts';

const SEEDS = 100;

test('the guarantees hold under faults, and every incident ends once they stop', { timeout: 300_000 }, async () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { problems, entries, rollovers } = await simulate(seed);
    expect(problems, `npm run simulate -- --seeds 1 --from ${seed}`).toEqual([]);
    if (rollovers > 0) seen.add('rollover');
    for (const { type, data } of entries) {
      for (const mark of [type, data.cause, data.basis, data.source, data.stuck && 'stuck']) seen.add(mark);
    }
  }
  // A simulation that never reaches a path says nothing about it.
  const causes = ['no-agreement', 'agent-failed', 'budget', 'plan-rejected', 'fault', 'question'];
  const paths = [...Object.keys(entryDataSchemas), ...causes, 'agreement', 'human', 'system', 'stuck', 'rollover'];
  expect(paths.filter((path) => !seen.has(path))).toEqual([]);
});

test('a seed gives the same record every time', async () => {
  expect((await simulate(7)).entries).toEqual((await simulate(7)).entries);
});
