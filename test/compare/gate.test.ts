import { expect, test } from 'vitest';
import { compareScenario } from '../../features/compare/compare.ts';
import { gateOf } from '../../features/compare/gate.ts';
import { budgetNeeds, CLINIC, DEADLOCK, loaded } from '../harness/scenarios.ts';

const compared = (raw, options = {}) => compareScenario(loaded(raw), 1, options);
const problemsOf = (scenario, minimums) => gateOf([scenario], minimums).problems;

test('the commit rate counts rounds that ended, and not those that evidence voided', async () => {
  const script = [
    { after: { round: 1, exchange: 1 }, evidence: budgetNeeds('voids', 40) },
    { atSeconds: 0, evidence: budgetNeeds('deadlocks', 100) },
  ];
  const half = await compared({ ...CLINIC, script });
  expect(half.commits).toEqual({ agreed: 1, rounds: 2, rate: 0.5 });
  expect(gateOf([half], {})).toBeNull();
  expect(gateOf([half], { minCommitRate: 0.5 })).toMatchObject({ passed: true, problems: [] });
  expect(problemsOf(half, { minCommitRate: 0.51 })).toEqual([
    'Clinic: the agents agreed in 1 of 2 rounds, which is below 51%.',
  ]);
});

test('a standing instruction is no agreement, and a share that cannot be had meets no minimum', async () => {
  const stuck = await compared(DEADLOCK, { unanswered: 'least-bad' });
  expect(problemsOf(stuck, { minCommitRate: 0.01, minShare: 0 })).toEqual([
    expect.stringContaining('agreed in 0 of 1 rounds'),
    expect.stringContaining('there is no share closed'),
  ]);
});

test('each scenario must close its share by itself', async () => {
  const [fair, hurried] = [
    await compared(CLINIC),
    await compared({ ...CLINIC, name: 'Hurried', limits: { exchanges: 1 } }),
  ];
  expect(problemsOf(fair, { minShare: 1 })).toEqual([]);
  expect(gateOf([fair, hurried], { minShare: 0.4 })).toMatchObject({
    passed: false,
    problems: [expect.stringMatching(/^Hurried: /)],
  });
});

test('where the fixed rule is as good as the ceiling, Muster must match it', async () => {
  const easy = {
    ...CLINIC,
    parties: CLINIC.parties.map((party) => ({ ...party, scores: { site: [50, 0], hours: [50, 0, 0] } })),
  };
  const matched = await compared(easy);
  expect([matched.closed, problemsOf(matched, { minShare: 1 })]).toEqual([null, []]);
  const mute = { step: async () => ({ outcome: 'messages', messages: [] }) };
  const behind = await compared(easy, { kind: 'mute', agents: { mute } });
  expect(problemsOf(behind, { minShare: 0 })).toEqual([expect.stringContaining('Muster does worse')]);
});
