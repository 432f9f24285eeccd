import { test } from 'vitest';
import { levee } from '../simulation/levee.ts';
import { agreeOn, Story } from './story.ts';

test('what a simulated attacker replays or alters is dropped, and the vote stands', () => {
  const tamper = (_world, { envelope, signature }) =>
    envelope.from === 'b'
      ? [
          { envelope, signature },
          { envelope: { ...envelope, id: 'other', kind: 'WITHDRAW' }, signature },
        ]
      : [];
  return new Story({ '1.1': agreeOn(5) }, { domain: { ...levee, tamper } }).gives(`
    round 1 at version 1
    1.1: a PROPOSE 5, a ACCEPT 5, b ACCEPT 5, b dropped as repeated, b dropped as forged
    commit 5 by a, b
    round 1 committed`);
});
