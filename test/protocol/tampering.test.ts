import { expect, test } from 'vitest';
import { overTheWire } from '../../domains/kit/wire.ts';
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
    1.1: a PROPOSE 5, a ACCEPT 5, b PROPOSE 5, b dropped as repeated, b dropped as forged, b ACCEPT 5, b dropped as repeated, b dropped as forged
    commit 5 by a, b
    round 1 committed`);
});

test('the attacker never reads a message that is past the limits', () => {
  const { situation } = new Story({}, { domain: { ...levee, tamper: () => ['echo'] } }).record;
  const place = { incidentId: 'i', round: 1, exchange: 1, stateVersion: 1, heard: '0'.repeat(64) };
  const plan = Array.from({ length: 4_000 }).reduce((inner) => [inner], []);
  const deep = {
    envelope: { ...place, id: 'm', from: 'a', kind: 'PROPOSE', text: '', plan },
    signature: 'a'.repeat(86),
  };
  expect(overTheWire(situation, [{ agent: 'a', messages: [deep] }])[0].arrived).toHaveLength(1);
});
