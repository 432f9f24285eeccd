import { expect, test } from 'vitest';
import { agreeOn, Story } from './story.ts';

const unattended = { limits: { unattended: true, exchanges: 1 }, keepOpen: false };

test('an unattended run goes on past a round that escalates, and commits nothing for it', () =>
  new Story({ '2.1': agreeOn(5) }, { ...unattended, crests: [{ atSeconds: 40, value: 3 }] }).gives(`
    round 1 at version 1
    1.1: silence
    round 1 escalated
    escalation-1 for no-agreement
    escalation-1 withdrawn
    time 40
    system:crest-40 bumps to version 2
    round 2 at version 2
    2.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
    commit 5 by a, b
    round 2 committed
    time 100
    incident.closed`));

test.each([
  [true, 1],
  [false, 0],
])('with unattended %s, time takes %i questions away', async (flag, withdrawn) => {
  const script = [10, 20].map((atSeconds) => ({
    atSeconds,
    evidence: { id: `alarm-${atSeconds}`, kind: 'alarm', value: atSeconds },
  }));
  const story = await new Story({ '1.1': agreeOn(5) }, { script, limits: { unattended: flag }, keepOpen: false }).run();
  const lapsed = story.find('escalation.withdrawn').filter(({ reason }) => reason === 'Its options changed.');
  expect(lapsed).toHaveLength(withdrawn);
  expect(story.record.tip.head.closed).toBe(flag);
});
