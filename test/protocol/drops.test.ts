import { describe, expect, test } from 'vitest';
import { Toolbox } from '../../agents/toolbox.ts';
import { signMessage } from '../../protocol/compose.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { DROP_REASONS } from '../../protocol/message.ts';
import { KEYS } from '../simulation/deployment.ts';
import { levee } from '../simulation/levee.ts';
import { Story, say } from './story.ts';

const world = { voters: [{ id: 'a' }, { id: 'b', need: 4 }], cracksAt: 7, bags: 8, limits: { exchanges: 2 } };
const opening = { a: 'PROPOSE 3, PROPOSE 4, PROPOSE 7' };

const sends = (make) => (view) => ({ messages: [make(view)].flat() });
const altered = (fields, { key = 'b', words = 'ACCEPT 4' } = {}) =>
  sends((view) => signMessage({ ...say(view, words).envelope, ...fields }, KEYS.agent(key)));
const proposing = (fields) => altered(fields, { words: 'PROPOSE 5' });

const CASES = [
  ['malformed', 'text that is no message', sends(() => 'I accept')],
  ['malformed', 'too many bytes', proposing({ plan: 'x'.repeat(LIMITS.messageBytes) })],
  ['malformed', 'too many levels', proposing({ plan: JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`) })],
  ['malformed', 'a plan outside its schema', proposing({ plan: { height: 'tall' } })],
  ['malformed', 'the hash of another plan', proposing({ plan: { height: 6 } })],
  ['malformed', 'a challenge without grounds', 'CHALLENGE 3'],
  ['forged', "another's key", altered({}, { key: 'a' })],
  ['forged', "another's name", altered({ from: 'a' })],
  ['forged', "another's own message, passed on", altered({ from: 'a' }, { key: 'a' })],
  [
    'forged',
    'a number beyond JSON',
    sends((view) => ({ signature: '', envelope: { ...say(view, 'ESCALATE').envelope, plan: Infinity } })),
  ],
  ['stale', 'another incident', altered({ incidentId: 'other' })],
  ['stale', 'another state version', altered({ stateVersion: 2 })],
  ['stale', 'another round', altered({ round: 2 })],
  ['stale', 'another account of the round', altered({ heard: '0'.repeat(64) })],
  ['late', 'the exchange before', altered({ exchange: 1 })],
  ['repeated', 'the same message', sends((view) => Array(2).fill(say(view, 'REQUEST_EVIDENCE')))],
  ['repeated', 'the same acceptance', 'ACCEPT 4, ACCEPT 4'],
  ['repeated', 'the same disclosure', 'SHARE_EVIDENCE b:1, SHARE_EVIDENCE b:1'],
  ['ungrounded', 'accepting what nobody proposed', 'ACCEPT 6'],
  ['ungrounded', 'withdrawing what it never accepted', 'WITHDRAW 4'],
  ['ungrounded', 'a challenge that keeps its observation secret', 'CHALLENGE 3 need:b'],
  ['ungrounded', 'a challenge that the simulator does not reproduce', 'CHALLENGE 4 need:b b:1'],
  ['ungrounded', "citing another's secret", 'CHALLENGE 7 cracks scout:1'],
  ['infeasible', 'proposing the impossible', 'PROPOSE 9'],
  ['below-floor', 'accepting less than its own floor', 'ACCEPT 3'],
  ['no-vote', "an adviser's acceptance", 'ACCEPT 4', 'scout'],
];

describe('a message is dropped, with the reason in the record', () => {
  test.each(CASES.map(([reason, name, turn, agent = 'b']) => ({ reason, name, turn, agent })))(
    '$reason: $name',
    async ({ reason, turn, agent }) => {
      const story = await new Story({ '1.1': opening, '1.2': { [agent]: turn } }, world).run();
      expect(story.find('message.dropped')).toMatchObject([{ agent, reason, exchange: 2 }]);
    },
  );

  test('every reason has a case', () => {
    expect(new Set(CASES.map(([reason]) => reason))).toEqual(new Set(DROP_REASONS));
  });
});

describe('no invented numbers', () => {
  test('a challenge discloses what it rests on, and a plan exactly at the floor may be accepted', async () => {
    const says = { '1.1': opening, '1.2': { a: 'ACCEPT 4', b: 'CHALLENGE 3 need:b b:1, ACCEPT 4' } };
    const story = await new Story(says, world).gives(`
      round 1 at version 1
      1.1: a PROPOSE 3, a PROPOSE 4, a PROPOSE 7
      1.2: a ACCEPT 4, b CHALLENGE 3, b ACCEPT 4
      commit 4 by a, b
      round 1 committed`);
    expect(story.find('message')[4]).toMatchObject({
      disclosed: [{ id: 'b:1', text: 'b needs 4.' }],
      summary: 'need:b is 3; the floor is at least 4',
    });
  });
});

describe('agents keep their secrets', () => {
  const SECRET = 7_654_321;
  const secretive = { ...world, voters: [{ id: 'a' }, { id: 'b', need: SECRET }] };
  const seenBy = (story, id) => story.views.filter(({ self }) => self.id === id);

  test("a dropped message's reason and citations reach its sender alone", async () => {
    const story = await new Story({ '1.1': { ...opening, b: 'PROPOSE 3, ACCEPT 3 b:1' } }, secretive).run();
    expect(seenBy(story, 'b')[1].dropped[0].detail).toContain(SECRET);
    expect(JSON.stringify(seenBy(story, 'a'))).not.toContain(SECRET);
  });

  test("nothing that an agent receives depends on another's secret", async () => {
    const received = async (need, cracksAt) => {
      const says = { '1.1': { a: 'PROPOSE 7, ACCEPT 7, CHALLENGE 7 need:b b:1, CHALLENGE 7 cracks' } };
      const story = await new Story(says, { ...world, cracksAt, voters: [{ id: 'a' }, { id: 'b', need }] }).run();
      const tools = new Toolbox(levee, seenBy(story, 'a')[1], KEYS.agent('a'));
      const guess = tools.submitMessage({ kind: 'SHARE_EVIDENCE', text: '', cites: ['b:1'] });
      return [seenBy(story, 'a'), guess, tools.evaluatePlan({ height: 7 }, ['b:1', 'scout:1']), tools.shortlist(1)];
    };
    expect(await received(SECRET, 7)).toEqual(await received(1, 2));
  });

  test('a private observation cannot be disclosed, even by its owner', async () => {
    const observations = (state) => levee.observations(state).map((known) => ({ ...known, private: true }));
    const says = { '1.1': { b: 'SHARE_EVIDENCE b:1, PROPOSE 3 b:1' } };
    const story = await new Story(says, { ...secretive, domain: { ...levee, observations } }).run();
    expect(story.find('message.dropped')).toMatchObject(Array(2).fill({ detail: expect.stringContaining('private') }));
    expect(JSON.stringify(seenBy(story, 'a'))).not.toContain(SECRET);
  });

  test('an error does not tell a real secret from an id that does not exist', async () => {
    const story = await new Story({ '1.1': { a: 'SHARE_EVIDENCE b:1, SHARE_EVIDENCE b:2' } }, world).run();
    const [real, unreal] = story.find('message.dropped');
    expect(real.detail.replace('b:1', 'b:2')).toBe(unreal.detail);
  });

  test('citing discloses to all, until the fact changes', async () => {
    const story = await new Story({ '1.1': { b: 'SHARE_EVIDENCE b:1' } }, world).run();
    await story.report('e1', 'need', SECRET, 'b').run();
    const known = seenBy(story, 'a').map(({ observations }) => observations.map(({ id }) => id).join());
    expect(known).toEqual(['a:1', 'a:1,b:1', 'a:1', 'a:1']);
    expect(JSON.stringify(seenBy(story, 'a'))).not.toContain(SECRET);
  });
});
