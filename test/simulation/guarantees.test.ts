import { expect, test } from 'vitest';
import { RECORD_EXTENSIONS } from '../../features/records.ts';
import { entryDataSchemas } from '../../protocol/record/entry.ts';
import { entrySchemasWith } from '../../protocol/verify/extension.ts';
import { simulate } from './simulate.ts';

const SEEDS = 300;

test('the guarantees hold under faults, and every incident ends once they stop', { timeout: 300_000 }, async () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { problems, entries, incidents } = await simulate(seed);
    expect(problems, `npm run simulate -- --seeds 1 --from ${seed}`).toEqual([]);
    if (incidents.length > 2) seen.add('fork of a fork');
    if (incidents.some(({ deployment }) => deployment.ticks > 0)) seen.add('tick');
    if (incidents.some(({ deployment }) => deployment.rollovers > 0)) seen.add('rollover');
    for (const { type, data } of entries) {
      for (const mark of [
        type,
        data.cause,
        data.basis,
        data.source,
        data.stuck && 'stuck',
        data.interrupted && 'interrupted',
        data.evidence?.kind,
      ])
        seen.add(mark);
    }
  }
  // A simulation that never reaches a path says nothing about it.
  const causes = ['no-agreement', 'agent-failed', 'budget', 'plan-rejected', 'fault', 'question'];
  const paths = [
    ...Object.keys(entrySchemasWith(RECORD_EXTENSIONS)),
    ...causes,
    'agreement',
    'human',
    'system',
    'stuck',
    'rollover',
    'tick',
    'fork',
    'fork of a fork',
    'interrupted',
    'simulator-changed',
  ];
  expect(paths.filter((path) => !seen.has(path))).toEqual([]);
});

test('an incident that is stopped after any entry resumes, with every guarantee and every request', async () => {
  const stops = new Set();
  const written = Object.keys(entryDataSchemas).filter((type) => !/^advisory|opened|sealed/.test(type));
  const missed = () => written.filter((type) => !stops.has(type));
  for (let seed = 1; seed <= (missed().length > 0 ? 5 * SEEDS : SEEDS); seed++) {
    const { problems, incidents } = await simulate(
      seed,
      {},
      {
        'stop after an entry': ({ drafts }) => (drafts.some(({ type }) => !stops.has(type)) ? 1 : 0.1),
        close: 0.01,
        clock: 0.02,
        control: 0.04,
        decision: 0.2,
      },
    );
    expect(problems, `seed ${seed}`).toEqual([]);
    for (const type of incidents.flatMap(({ deployment }) => [...deployment.stoppedAfter])) stops.add(type);
  }
  expect(missed()).toEqual([]);
});

test('a seed gives the same record every time', async () => {
  expect((await simulate(7)).entries).toEqual((await simulate(7)).entries);
});
