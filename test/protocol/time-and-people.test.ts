import { expect, test } from 'vitest';
import { agreeOn, Story } from './story.ts';

test('time moves between rounds, to the next news, and a round with nothing to decide is skipped', () =>
  new Story({ '1.1': agreeOn(5) }, { crests: [{ atSeconds: 40, value: 0 }], keepOpen: false }).gives(`
    round 1 at version 1
    1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
    commit 5 by a, b
    round 1 committed
    time 40
    system:crest-40 bumps to version 2
    round.skipped
    time 100
    incident.closed`));

test('noted evidence leaves the round its world, and shows from the next', async () => {
  const script = [{ after: { round: 1, exchange: 1 }, evidence: { id: 'theft', kind: 'bags', value: 2 } }];
  const story = await new Story({ '1.2': agreeOn(5) }, { script }).gives(`
    round 1 at version 1
    1.1: silence
    theft evidence.noted
    1.2: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
    commit 5 by a, b
    round 1 committed`);
  await story.report('e1', 'water', 2).run();
  expect(story.views.at(-1).world.bags).toBe(2);
});

test('a question stays open through a bump and a round, and its answer is evidence', async () => {
  const story = new Story({ '1.1': agreeOn(5), '2.1': agreeOn(6) });
  await story.run();
  await story.report('siren', 'alarm', 2).run();
  await story.report('flood', 'water', 6).run();
  await story.decide('d1', 'gate-2').gives(`
    round 1 at version 1
    1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b ACCEPT 5
    commit 5 by a, b
    round 1 committed
    siren evidence.noted
    escalation-1 for question
    flood bumps to version 2
    round 2 at version 2
    2.1: a PROPOSE 6, a ACCEPT 6, b PROPOSE 6, b ACCEPT 6
    commit 6 by a, b
    round 2 committed
    ana chooses gate-2
    decision:d1 evidence.noted`);
});

test('a question is withdrawn when its own options change', async () => {
  const story = await new Story({ '1.1': agreeOn(5) }).report('siren', 'alarm', 2).run();
  await story.report('louder', 'alarm', 4).run();
  expect(story.find('escalation.withdrawn')).toEqual([
    { escalationId: 'escalation-1', reason: 'Its options changed.' },
  ]);
  expect(story.record.tip.head.openEscalations).toEqual(['escalation-2']);
});

test('a paused round takes one exchange a step, and closing voids it', async () => {
  const story = await new Story({ '1.1': { a: 'PROPOSE 5, ACCEPT 5' } }).run('start');
  await story.hold().control('pause').run('pause');
  await story.release().run();
  await story.control('step').run();
  await story.control('close').gives(`
    round 1 at version 1
    incident.paused
    1.1: a PROPOSE 5, a ACCEPT 5
    incident.stepped
    1.2: silence
    incident.closing
    void: a 5
    round 1 voided
    time 100
    incident.closed`);
});
