import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { meetsRule } from '../../protocol/agreement.ts';
import { naiveMeetsRule } from '../simulation/checker.ts';
import { agreeOn, Story } from './story.ts';

const limits = { exchanges: 2 };

describe('no commit without consent', () => {
  test('a plan that all accept is committed, and the incident runs to its outcome', () =>
    new Story({ '1.1': agreeOn(5) }, { keepOpen: false }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed
      time 100
      incident.closed`));

  test('proposing is not accepting, and neither is silence', () =>
    new Story({ '1.1': { a: 'PROPOSE 5', b: 'ACCEPT 5' } }, { limits }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, b ACCEPT 5
      1.2: silence
      round 1 escalated
      escalation-1 for no-agreement`));

  test.each([
    ['WITHDRAW 5', 'a WITHDRAW 5'],
    ['FAIL', 'a failed'],
  ])('an acceptance ends with %s', (turn, line) =>
    new Story({ '1.1': { a: 'PROPOSE 5, ACCEPT 5' }, '1.2': { a: turn, b: 'ACCEPT 5' } }, { limits }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5
      1.2: ${line}, b ACCEPT 5
      round 1 escalated
      escalation-1 for no-agreement`),
  );

  test('a person may go below a hard target, where the gate stops the agents', async () => {
    const story = await new Story({ '1.1': agreeOn(3) }, { water: 6, bags: 3 }).run();
    await story.decide('d1', 'plan-1').gives(`
      round 1 at version 1
      1.1: a PROPOSE 3, a ACCEPT 3, b ACCEPT 3
      gate rejects: dry
      round 1 escalated
      escalation-1 for plan-rejected
      ana chooses plan-1
      commit 3 by a person`);
    expect(story.find('escalation.raised')[0]).toMatchObject({
      proved: true,
      proof: { figures: { water: 6, bags: 3 } },
    });
  });

  test('nobody commits a plan that a later disclosure shows to be infeasible', async () => {
    const story = await new Story(
      { '1.1': { ...agreeOn(4), scout: 'SHARE_EVIDENCE scout:1' } },
      { cracksAt: 4 },
    ).gives(`
      round 1 at version 1
      1.1: a PROPOSE 4, a ACCEPT 4, b ACCEPT 4, scout SHARE_EVIDENCE
      gate rejects: cracks
      round 1 escalated
      escalation-1 for plan-rejected`);
    const [{ options, proved, reason }] = story.find('escalation.raised');
    expect(options.map(({ id, plan }) => [id, plan?.height])).toEqual([
      ['plan-1', 9],
      ['hold', 0],
      ['renegotiate', undefined],
    ]);
    expect([proved, reason]).toEqual([false, expect.stringContaining('none was found')]);
  });
});

describe('no supervisor', () => {
  test.each([
    [2, 8],
    [8, 2],
  ])('of two agreed plans the one proposed first wins: %i before %i', (first, second) =>
    new Story({
      '1.1': { a: `PROPOSE ${first}`, b: `PROPOSE ${second}` },
      '1.2': { a: `ACCEPT ${second}, ACCEPT ${first}`, b: `ACCEPT ${second}, ACCEPT ${first}` },
    }).gives(`
      round 1 at version 1
      1.1: a PROPOSE ${first}, b PROPOSE ${second}
      1.2: a ACCEPT ${second}, a ACCEPT ${first}, b ACCEPT ${second}, b ACCEPT ${first}
      commit ${first} by a, b
      round 1 committed`),
  );
});

describe('agreement rules', () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];

  test('each gives what counting heads gives', () => {
    const rules = fc.oneof(
      fc.constantFrom('unanimous', 'supermajority'),
      fc.record({ atLeast: fc.nat(6), including: fc.subarray(ids, { maxLength: 2 }) }),
    );
    const agrees = (weights, rule, ayes) => {
      const voters = weights.map((weight, index) => ({ id: ids[index], weight }));
      return meetsRule({ voters, rule }, ayes) === naiveMeetsRule(voters, rule, (id) => ayes.includes(id));
    };
    const inputs = [fc.array(fc.nat(4), { maxLength: 5 }), rules, fc.array(fc.constantFrom(...ids))];
    fc.assert(fc.property(...inputs, agrees), { seed: 1, numRuns: 3_000 });
  });

  test.each([
    ['exactly two thirds of the weight', 'supermajority', 1, 0],
    ['more than two thirds', 'supermajority', 2, 1],
    ['enough, with the named party', { atLeast: 2, including: ['a'] }, 1, 1],
    ['enough, without the named party', { atLeast: 2, including: ['c'] }, 1, 0],
    ['all but one', 'unanimous', 9, 0],
  ])('%s', async (_name, rule, weight, commits) => {
    const voters = [{ id: 'a', weight }, { id: 'b' }, { id: 'c' }];
    const story = await new Story({ '1.1': agreeOn(5) }, { voters, rule }).run();
    expect(story.find('plan.committed')).toHaveLength(commits);
  });
});
