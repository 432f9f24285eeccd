import { expect, test } from 'vitest';
import { advisoryAfter, advisoryRefusal } from '../../features/advisories/advisory.ts';
import { hashOf } from '../../protocol/canonical.ts';

// The store and `muster verify` both judge an advisory's entries by these two functions.

const textHash = hashOf('Leave.');
const about = { advisoryId: 'a', audience: 'crew', topic: {} };
const scores = [
  { criterion: 'calm', verdict: 'unscored', explanation: 'No model.' },
  { criterion: 'grounded', verdict: 'pass' },
];
const drafted = (more) => [
  'drafted',
  { ...about, agent: 'x', kind: 'rules', text: 'Leave.', textHash, scores, ...more },
];
const held = ['held', { ...about, reason: 'Unread.' }];
const overruled = ['overruled', { by: 'Ana', textHash, reason: 'Read it.' }];
const approved = (unscored) => ['approved', { by: 'Ben', textHash, unscored }];

/** The first refusal, or else the stage at the end. */
function after(...steps) {
  let advisory;
  for (const [type, data] of steps) {
    const entry = { type: `advisory.${type}`, stateVersion: 1, data };
    const refusal = advisoryRefusal(advisory, { stateVersion: 1 }, entry);
    if (refusal) return refusal;
    advisory = advisoryAfter(advisory, entry);
  }
  return advisory.stage;
}

const unread = drafted({ unread: true });

test.each([
  ['as release 0.1.0 wrote them', [drafted(), approved(['calm'])], 'approved'],
  ['an unread draft', [unread, held, approved(['calm'])], 'It has not passed the safety policy.'],
  ['an unread draft with its hold left out', [unread, approved(['calm'])], 'It has not passed the safety policy.'],
  ['an overrule', [unread, held, overruled, approved([])], 'approved'],
  ['an overrule, with the criteria listed too', [unread, held, overruled, approved(['calm'])], 'approved'],
  ['an overrule of what is not held', [drafted(), overruled], 'It is not held.'],
  ['an overrule of no text', [held, overruled], 'It has no text. Write one, or reject it.'],
])('%s', (_name, steps, result) => {
  expect(after(...steps)).toBe(result);
});
