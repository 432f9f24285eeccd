import { describe, expect, test } from 'vitest';
import { agreeOn, Story } from './story.ts';

const ROUND_TWO = `
  round 2 at version 2
  2.1: a PROPOSE 6, a ACCEPT 6, b PROPOSE 6, b ACCEPT 6
  commit 6 by a, b
  round 2 committed`;
const agreeTwice = { '1.1': agreeOn(5), '2.1': agreeOn(6) };
const flood = { id: 'flood', kind: 'water', value: 6 };
const VOIDED_AFTER_AGREEING = `
  round 1 at version 1
  1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
  flood bumps to version 2
  void: a 5, b 5
  round 1 voided ${ROUND_TWO}`;
const VOIDED_BEFORE_A_WORD = `
  round 1 at version 1
  flood bumps to version 2
  void: nothing
  round 1 voided ${ROUND_TWO}`;

describe('1: the store orders every write', () => {
  test.each(['lost acknowledgement', 'zombie write'])('after a %s, each batch is in the record once', (fault) => {
    let attempts = 0;
    return new Story({ '1.1': agreeOn(5) }, { happens: (asked) => asked === fault && attempts++ % 2 === 0 }).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed`);
  });

  test('an exchange that is written after its round ended is refused', async () => {
    const story = await new Story(agreeTwice).run('exchange');
    await story.hold().report('flood', 'water', 6).run();
    await story.release().gives(VOIDED_BEFORE_A_WORD);
  });
});

describe('2: the incident ends every round', () => {
  test('a bump voids acceptances that are in the record, though the round has not heard of them', async () => {
    const story = await new Story(agreeTwice).run('exchange done');
    await story.hold().report('flood', 'water', 6).run();
    await story.release().gives(VOIDED_AFTER_AGREEING);
  });

  test('a round that fails escalates', async () => {
    const story = await new Story(agreeTwice).run('exchange');
    story.hold().rounds.get(1).fail();
    await story.run();
    await story.release().gives(`
      round 1 at version 1
      round 1 escalated
      escalation-1 for fault`);
  });
});

describe('3: versions are compared after the gate, so no commit is stale', () => {
  test('evidence that comes while the gate is asked voids its verdict', async () => {
    const story = await new Story(agreeTwice).run('gate done');
    await story.report('flood', 'water', 6).gives(VOIDED_AFTER_AGREEING);
  });

  test('evidence that comes while a decision is weighed refuses it', async () => {
    const story = await new Story({ '2.1': agreeOn(6) }, { limits: { exchanges: 1 } }).run();
    await story.decide('d1', 'hold').run('decision done');
    await story.report('flood', 'water', 6).gives(`
      round 1 at version 1
      1.1: silence
      round 1 escalated
      escalation-1 for no-agreement
      flood bumps to version 2
      escalation-1 withdrawn ${ROUND_TWO}`);
    expect(story.answers.get('d1')).toContain('is for state version 1, and the incident is at 2');
  });

  test('of three decisions at once, one wins', async () => {
    const story = await new Story().run();
    await story.decide('d1', 'hold').decide('d2', 'plan-1').decide('d3', 'renegotiate').run();
    expect(story.find('escalation.decided')).toMatchObject([{ decisionId: 'd1' }]);
    expect([...story.answers.values()]).toEqual([null, ...Array(2).fill(expect.stringContaining('is not open'))]);
  });

  test('an old approval opens no new gate', async () => {
    const story = await new Story().run();
    await story.decide('d1', 'renegotiate').run();
    await story.decide('d2', 'hold').decide('d3', 'hold', { escalationId: 'escalation-2', stateVersion: 0 }).run();
    expect(story.find('plan.committed')).toEqual([]);
    expect(story.answers.get('d3')).toContain('is for state version 0');
  });
});

describe('4: telling a round of a bump is best effort', () => {
  const losingTheFirstVoid = () => {
    let orders = 0;
    return (fault) => fault === 'lost void order' && orders++ === 0;
  };

  test('a round that missed it stops at its next write', async () => {
    const story = await new Story(agreeTwice, { happens: losingTheFirstVoid() }).run('start');
    await story.report('flood', 'water', 6).run('turns');
    await story.hold().run('wait');
    await story.release().gives(VOIDED_BEFORE_A_WORD);
  });

  test('a round that missed it while it waited on the script is told again', async () => {
    const script = [{ after: { round: 1, exchange: 1 }, evidence: flood }];
    const story = new Story(agreeTwice, { script, keepOpen: false, happens: losingTheFirstVoid() });
    await story.gives(`${VOIDED_AFTER_AGREEING}
      time 100
      incident.closed`);
    expect(story.finished).toBe(true);
  });
});

describe('5 and 6: nothing is lost, and nothing counts twice', () => {
  test('the incident continues as new only after its round, and keeps its inbox', async () => {
    const story = await new Story(agreeTwice).run('exchange');
    story.feed({ type: 'history-full' });
    await story.run('write');
    expect(story.rollovers).toBe(0);
    await story.report('flood', 'water', 6).run();
    await story.report('flood', 'water', 6).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed
      flood bumps to version 2 ${ROUND_TWO}`);
    expect(story.rollovers).toBe(1);
  });

  test('evidence that races the close is rejected before the incident returns', async () => {
    const story = await new Story(agreeTwice, { keepOpen: false }).run('advance done');
    await story.report('flood', 'water', 6).gives(`
      round 1 at version 1
      1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
      commit 5 by a, b
      round 1 committed
      time 100
      incident.closed
      flood evidence.rejected`);
    expect(story.finished).toBe(true);
  });

  test('a burst gets one version each, and one new round in all', async () => {
    const story = await new Story(agreeTwice).run('exchange');
    for (let index = 0; index < 500; index++) story.report(`e${index}`, 'water', 2 + (index % 2));
    await story.run();
    expect(story.find('state.bumped').map(({ evidence }) => evidence.id)).toEqual(story.acknowledged.evidence);
    expect(story.record.tip.head).toMatchObject({ stateVersion: 501, lastRound: 2, settled: true });
  });
});

describe('7: evidence without pause cannot void every round', () => {
  const AGREED_UNDER_PROTECTION = `
    round 1 at version 1
    e1 bumps to version 2
    void: nothing
    round 1 voided
    round 2 at version 2, protected
    2.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5`;

  async function protectedRoundAt(label) {
    const story = await new Story({ '2.1': agreeOn(5), '3.1': agreeOn(8) }, { limits: { protectAfterVoids: 1 } }).run(
      'exchange',
    );
    await story.hold().report('e1', 'water', 2).run('exchange');
    return story.run(label);
  }

  test('a protected round commits, and then its queue is applied', async () =>
    (await protectedRoundAt('exchange done')).report('e2', 'water', 3).gives(`${AGREED_UNDER_PROTECTION}
      e2 evidence.queued
      commit 5 by a, b
      round 2 committed
      e2 bumps to version 3
      round 3 at version 3
      3.1: a PROPOSE 8, a ACCEPT 8, b PROPOSE 8, b ACCEPT 8
      commit 8 by a, b
      round 3 committed`));

  test('a plan that the queue has overtaken is voided, and the incident is stuck', async () =>
    (await protectedRoundAt('exchange done')).report('e2', 'water', 7).gives(`${AGREED_UNDER_PROTECTION}
      e2 evidence.queued
      void: a 5, b 5
      round 2 voided, stuck
      e2 bumps to version 3
      round 3 at version 3, protected
      3.1: a PROPOSE 8, a ACCEPT 8, b PROPOSE 8, b ACCEPT 8
      commit 8 by a, b
      round 3 committed`));

  test('nothing joins the queue between the gate and the commit', async () => {
    const story = await (await protectedRoundAt('gate done')).report('e2', 'water', 7).run();
    expect(story.find('evidence.queued')).toEqual([]);
    expect(story.find('plan.committed').map(({ plan }) => plan.height)).toEqual([5, 8]);
  });

  test('a decision that must be refused does not wait for a protected round', async () => {
    const story = await (await protectedRoundAt('exchange')).hold().decide('d1', 'hold').run();
    expect(story.answers.get('d1')).toContain('is not open');
  });

  test('with evidence at every step, each fourth round commits', async () => {
    const story = new Story(Object.fromEntries([4, 8].map((round) => [`${round}.2`, agreeOn(9)])));
    for (let index = 0; index < 1_000 && story.find('round.ended').length < 8; index++) {
      await story.report(`e${index}`, 'water', 2 + (index % 2)).step();
    }
    const cycle = ['voided', 'voided', 'voided', 'committed'];
    expect(story.find('round.ended').map(({ outcome }) => outcome)).toEqual([...cycle, ...cycle]);
  });
});
