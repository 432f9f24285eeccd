import { describe, expect, it } from 'vitest';
import { HOLD, RENEGOTIATE } from '../../protocol/standing-options.ts';
import { call, FLEET } from './call.ts';

const clock = (speed) => ({ kind: 'clock', speed });
const advance = (seconds) => ({ kind: 'advance', seconds });

it.each([
  ['Pause', { kind: 'pause' }],
  ['Could you pause the exercise for a moment, please?', { kind: 'pause' }],
  ["ok let's carry on", { kind: 'resume' }],
  ['one more step', { kind: 'step' }],
  ['Close the incident.', { kind: 'close' }],
  ['stop the clock', clock(0)],
  ['Run the clock at 60x', clock(60)],
  ['set the speed to one hundred and twenty', clock(120)],
  ['run at two minutes a second', clock(120)],
  ['run in real time', clock(1)],
  ['three times faster', clock(30)],
  ['slow down', clock(5)],
  ['skip five minutes', advance(300)],
  ['Advance the clock by 1 hour and 30 minutes', advance(5_400)],
  ['fast forward half an hour', advance(1_800)],
  ['advance 90s', advance(90)],
  ['jump ahead 2.5 minutes', advance(150)],
])('"%s" is read back, and done only on agreement', async (text, request) => {
  expect(await call([text])).toMatchObject({ awaited: ['confirmation'], done: [] });
  expect((await call([text, 'no'])).done).toEqual([]);
  expect((await call([text, 'yes'])).done).toEqual([request]);
});

it.each([
  "Don't pause",
  'Close the door',
  'Should we close the incident?',
  'If it floods, pause',
  'Go back five minutes',
  'stop',
])('"%s" is no command', async (text) => expect((await call([text])).last.draft.request.kind).toBe('report'));

it.each([
  [['advance 5', '5 minutes'], advance(300)],
  [['advance -5 minutes', 'a minute'], advance(60)],
  [['skip 900 days', '2 hours'], advance(7_200)],
  [['start the clock', '15'], clock(15)],
  [['skip five minutes', 'no, make it ten minutes'], advance(600)],
  [['pause', 'no, close it'], { kind: 'close' }],
])('asks for an amount, and takes a correction: %j', async (lines, request) => {
  expect((await call([...lines, 'yes'])).done).toEqual([request]);
});

it('takes a report that interrupts a command, and commands where there are no reports', async () => {
  expect((await call(['pause', 'Fire in the galley!'])).last.draft.request).toMatchObject({ topic: 'fire' });
  expect((await call(['pause', 'yes'], { vocabulary: null })).done).toEqual([{ kind: 'pause' }]);
  expect((await call(['Fire!'], { vocabulary: null })).last.say).toContain('takes no reports');
});

it('lets a model pick out a command, but not from a cry for help', async () => {
  const weigh = async (_words, statements) =>
    statements.map(({ id }) => ({ affirms: Number(id === 'faster'), denies: 0 }));
  const requestIn = async (text) => (await call([text], { readers: [{ kind: 'local', weigh }] })).last.draft.request;
  expect(await requestIn('This is dragging')).toEqual(clock(20));
  expect(await requestIn('Help, hurry!')).toMatchObject({ kind: 'report' });
});

describe('a decision', () => {
  const [arrest, child] = ['C3 (Cardiac arrest)', 'C4 (Choking child)'];
  const options = [
    { id: 'C3-first', label: `A3 goes on to ${arrest}, and ${child} waits` },
    { id: 'C4-first', label: `A3 turns to ${child}, and ${arrest} waits` },
  ];
  const asking = (offered) => ({
    vocabulary: FLEET,
    board: { escalations: [{ id: 'e', stateVersion: 4, reason: 'Who waits?', options: offered }] },
  });
  const plans = [{ id: 'plan-1', label: 'Two buses' }, { id: 'plan-2', label: 'One bus' }, HOLD, RENEGOTIATE];

  it.each([
    ['Choose the choking child', options, 'C4-first'],
    ['The choking child first', options, 'C4-first'],
    ['The choking child waits', options, 'C3-first'],
    ['go with C3', options, 'C3-first'],
    ['pick the second one', options, 'C4-first'],
    ['Take plan 2', plans, 'plan-2'],
    ['hold', plans, 'hold'],
    ['Send it back to the agents', plans, 'renegotiate'],
  ])('"%s" asks for the reason', async (text, offered, choice) => {
    const talk = await call([text, 'Because it is nearer', 'yes'], asking(offered));
    expect(talk.awaited).toEqual(['reason', 'confirmation', null]);
    expect(talk.done).toEqual([
      { kind: 'decide', option: { escalationId: 'e', stateVersion: 4, choice }, reason: 'it is nearer' },
    ]);
  });

  it.each(['Decide', 'Choose anything but the child', 'Choose the child over the cardiac arrest', 'option 7'])(
    '"%s" is asked which',
    async (text) => {
      const { last } = await call([`${text} because I say so`], asking(options));
      const talk = await call([`${text} because I say so`, last.choices[1], 'yes'], asking(options));
      expect([talk.awaited[0], talk.done]).toMatchObject([
        'option',
        [{ option: { choice: 'C4-first' }, reason: 'I say so' }],
      ]);
    },
  );

  it('says so when there is none to make', async () => {
    expect((await call(['choose option 1'])).last).toMatchObject({
      say: 'Nothing is waiting for a decision.',
      draft: null,
    });
  });
});

describe('a task', () => {
  const task = (id, title, assignee, more = {}) => ({ id, title, assignee, status: 'pending', after: [], ...more });
  const tasks = [
    task('inspect-galley', 'Inspect galley', 'alpha', { status: 'done' }),
    task('inspect-laundry', 'Inspect laundry', 'alpha'),
    task('patch-engine-room', 'Patch the leak in engine-room', 'bravo'),
    task('patch-forward-hold', 'Patch the leak in forward-hold', 'bravo', { after: ['patch-engine-room'] }),
  ];
  const talk = (...lines) => call(lines, { board: { tasks } });

  it.each([
    [['Mark the engine room patch as done'], 'patch-engine-room done null'],
    [['Alpha has started on the laundry'], 'inspect-laundry in-progress null'],
    [['The patch in the forward hold is blocked, no timber'], 'patch-forward-hold blocked no timber'],
    [['Bravo is stuck', 'engine room', 'The door is jammed'], 'patch-engine-room blocked The door is jammed'],
    [['The laundry task is not done', 'Pending'], 'inspect-laundry pending null'],
  ])('%j', async (lines, update) => {
    const { done } = await talk(...lines, 'yes');
    expect(done.map((request) => `${request.task} ${request.status} ${request.note}`)).toEqual([update]);
  });

  it('warns of work that comes first, and takes no other task for one that is done', async () => {
    expect((await talk('mark the forward hold done')).last.say).toContain(
      'It still waits for: Patch the leak in engine-room.',
    );
    expect((await talk('mark inspect galley done')).last.say).toContain('done already');
  });

  it.each(['A fire has started in the laundry', 'Bravo here, a leak has started in the laundry'])(
    '"%s" is a report',
    async (text) => expect((await talk(text)).last.draft.request).toMatchObject({ kind: 'report', place: 'laundry' }),
  );
});
