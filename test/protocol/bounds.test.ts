import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../protocol/limits.ts';
import { startTurn, turnAfter } from '../../protocol/reducers/turn.ts';
import { levee } from '../simulation/levee.ts';
import { agreeOn, Story } from './story.ts';

const broken = () => {
  throw new Error('out of order');
};

describe('everything ends', () => {
  test('two failed turns in a row escalate, and two apart do not', () =>
    new Story(
      { '1.1': { b: 'FAIL' }, '1.3': { b: 'FAIL' }, '1.4': { b: 'FAIL' } },
      { limits: { exchanges: 9 } },
    ).gives(`
      round 1 at version 1
      1.1: b failed
      1.2: silence
      1.3: b failed
      1.4: b failed
      round 1 escalated
      escalation-1 for agent-failed`));

  test('a round goes on without an agent whom the rule does not need', () =>
    new Story(
      { '1.1': { c: 'FAIL', d: 'ESCALATE' }, '1.2': { c: 'FAIL' }, '1.3': agreeOn(5) },
      { voters: ['a', 'b', 'c', 'd'].map((id) => ({ id })), rule: { atLeast: 2, including: [] } },
    ).gives(`
      round 1 at version 1
      1.1: c failed, d ESCALATE
      1.2: c failed
      1.3: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed`));

  test.each([
    ['a call for a person', 'ESCALATE', 'agents-escalated'],
    ['a fatal failure', () => ({ failure: { reason: 'auth', detail: 'Bad key.', fatal: true } }), 'agent-failed'],
  ])('%s escalates at once', async (_name, turn, cause) => {
    const story = await new Story({ '1.1': { a: turn } }).run();
    expect([story.find('round.ended'), story.find('escalation.raised')]).toMatchObject([
      [{ exchanges: 1 }],
      [{ cause }],
    ]);
  });

  test.each([
    [{ roundTokens: 100 }, { tokens: 50 }, '100 tokens'],
    [{ incidentTokens: 100 }, { tokens: 50 }, '100 tokens'],
    [{ roundTimeMs: 100 }, { activeMs: 50 }, '100 ms'],
    [{ incidentTimeMs: 100 }, { activeMs: 50 }, '100 ms'],
    [{}, { steps: LIMITS.stepsPerRound / 2 }, 'agent steps'],
  ])('%o is reached by two turns of %o', async (limits, spend, budget) => {
    const story = await new Story({ '1.1': { a: () => spend }, '1.2': { a: () => spend } }, { limits }).run();
    expect(story.find('round.ended')).toMatchObject([{ exchanges: 2, reason: expect.stringContaining(budget) }]);
    expect(story.find('escalation.raised')).toMatchObject([{ cause: 'budget' }]);
  });

  test('an incident that is out of rounds waits until a person allows more', async () => {
    const script = [{ atSeconds: 10, evidence: { id: 'flood', kind: 'water', value: 6 } }];
    const story = await new Story({ '1.1': agreeOn(5), '2.1': agreeOn(6) }, { script, limits: { rounds: 1 } }).run();
    await story.decide('d1', 'renegotiate', { stateVersion: 2 }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed
      time 10
      flood bumps to version 2
      escalation-1 for budget
      ana chooses renegotiate
      round 2 at version 2
      2.1: a PROPOSE 6, a ACCEPT 6, b PROPOSE 6, b ACCEPT 6
      commit 6 by a, b
      round 2 committed`);
  });

  test('a turn with too many messages fails whole', async () => {
    const a = Array(LIMITS.messagesPerTurn + 1)
      .fill('REQUEST_EVIDENCE')
      .join(', ');
    const story = await new Story({ '1.1': { a } }).run();
    expect([story.find('message'), story.find('turn.failed')]).toMatchObject([[], [{ reason: 'oversized' }]]);
  });

  test.each([
    [{ activeMs: 50, tokens: 0 }, 'timeout', 2],
    [{ activeMs: 0, tokens: 50 }, 'budget', 2],
    [{ activeMs: 0, tokens: 0 }, 'too-many-steps', LIMITS.stepsPerTurn],
  ])('a turn whose steps each take %o fails as %s', (spend, reason, steps) => {
    let turn = startTurn('a');
    while (!turn.done) turn = turnAfter(turn, { outcome: 'continue', ...spend }, { activeMs: 100, tokens: 100 });
    expect(turn).toMatchObject({ steps, failure: { reason } });
  });
});

describe('a broken simulator', () => {
  test('evidence on which it throws is rejected', async () => {
    const story = await new Story().report('e1', 'poison', 0).run();
    expect(story.find('evidence.rejected')).toMatchObject([{ reason: expect.stringContaining('simulator failed') }]);
  });

  test('evidence still gets its result when the questions cannot be read', async () => {
    const story = await new Story({}, { domain: { ...levee, questions: broken } }).report('e1', 'water', 2).run();
    expect(story.find('state.bumped')).toHaveLength(1);
  });

  test('news that never leaves the list fails the check, and is not written for ever', async () => {
    const domain = { ...levee, news: () => [{ id: 'echo', kind: 'water', value: 10 }] };
    await expect(new Story({ '1.1': agreeOn(5) }, { domain }).run()).rejects.toThrow('would repeat for ever');
  });

  test('a person can still hold when no option can be worked out', async () => {
    let checks = 0;
    const story = await new Story({}, { happens: (fault) => fault === 'failing check' && checks++ < 2 }).run();
    await story.decide('d1', 'hold').gives(`
      escalation-1 for fault
      ana chooses hold
      commit 0 by a person`);
  });
});
