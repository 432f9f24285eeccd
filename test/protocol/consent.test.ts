import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { meetsRule } from '../../protocol/agreement.ts';
import { naiveMeetsRule } from '../simulation/checker.ts';
import { levee } from '../simulation/levee.ts';
import { verify } from './forgery.ts';
import { agreeOn, Story } from './story.ts';

const limits = { exchanges: 2 };

describe('no commit without consent', () => {
  test('a plan that all accept is committed, and the incident runs to its outcome', () =>
    new Story({ '1.1': agreeOn(5) }, { keepOpen: false }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed
      time 100
      incident.closed`));

  test('proposing is not accepting, and neither is silence', () =>
    new Story({ '1.1': { a: 'PROPOSE 5' }, '1.2': { b: 'ACCEPT 5' } }, { limits }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5
      1.2: b ACCEPT 5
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
      1.1: a PROPOSE 3, a ACCEPT 3, b PROPOSE 3, b ACCEPT 3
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
      1.1: a PROPOSE 4, a ACCEPT 4, b PROPOSE 4, b ACCEPT 4, scout SHARE_EVIDENCE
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
  const accepting = (heights) => heights.map((height) => `ACCEPT ${height}`).join(', ');
  async function winner(ballots, proposals, fields = {}) {
    const ids = Object.keys(ballots);
    const says = {
      '1.1': Object.fromEntries(proposals.map((height, at) => [ids[at], `PROPOSE ${height}`])),
      '1.2': Object.fromEntries(ids.map((id) => [id, accepting(ballots[id])])),
    };
    const story = await new Story(says, { voters: ids.map((id) => ({ id })), ...fields }).run();
    expect(verify(story.exportRecord()).error).toBeNull();
    return story.find('plan.committed')[0].plan.height;
  }

  test.each([[[2, 8]], [[8, 2]]])(
    'of plans proposed as %j, the one that most voters put first wins',
    async (proposals) => {
      expect(await winner({ a: [2, 8], b: [8, 2], c: [8, 2] }, proposals)).toBe(8);
      expect(await winner({ a: [8, 2], b: [2, 8], c: [2, 8] }, proposals)).toBe(2);
    },
  );

  test("a plan with more voters behind it beats the others' first choice", async () => {
    expect(await winner({ a: [2, 8], b: [2, 8], c: [8] }, [2, 8], { rule: { atLeast: 2, including: [] } })).toBe(8);
  });

  test('where the voters are evenly split, the lot takes no notice of who proposed, or of their names', async () => {
    const winners = [
      await winner({ a: [2, 8], b: [8, 2] }, [2, 8]),
      await winner({ b: [8, 2], a: [2, 8] }, [8, 2]),
      await winner({ z: [2, 8], y: [8, 2] }, [8, 2]),
    ];
    expect(new Set(winners).size).toBe(1);
  });

  test.each([
    ['a', 'b'],
    ['b', 'a'],
  ])('with %s listed before %s, no message is held against what another says at the same time', async (...ids) => {
    const says = { '1.1': { a: 'PROPOSE 5', b: 'ACCEPT 5', scout: 'SHARE_EVIDENCE scout:1' } };
    const scoutFirst = { ...levee, roster: (scenario) => levee.roster(scenario).toReversed() };
    for (const domain of [levee, scoutFirst]) {
      const story = await new Story(says, { domain, voters: ids.map((id) => ({ id })), cracksAt: 5 }).run();
      expect(story.find('message.dropped')).toMatchObject([{ agent: 'b', reason: 'ungrounded' }]);
    }
  });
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
