import { describe, expect, it } from 'vitest';
import { call, FLEET } from './call.ts';

const claims = ({ done }) => done.map(({ topic, place, present, hurt }) => `${topic} ${place} ${present} ${hurt}`);

it('asks what, where and whether anyone is hurt, reads back, and files on agreement', async () => {
  const talk = await call(['Help!', "It's all on fire", 'the kitchen', 'yes, the cook is burned', "Yes, that's right"]);
  expect(talk.awaited).toEqual(['topic', 'place', 'hurt', 'confirmation', null]);
  expect(talk.replies[3].say).toBe('I have: Fire, Galley. Somebody is hurt. Shall I file that?');
  expect(claims(talk)).toEqual(['fire galley true yes']);
  expect(talk.done[0].text).toBe("Help! It's all on fire. the kitchen. yes, the cook is burned");
  expect(talk.last.done).toEqual({ id: 't0', kind: 'report' });
});

it.each([
  [['No one is injured but the house is on fire', 'Salt', 'yes'], 'house-fire Salt Street true no'],
  [['My dad collapsed on Oak Avenue', 'yes'], 'cardiac-arrest Oak Avenue true null'],
  [['Crash on High Street', 'no idea', 'ok'], 'collision High Street true unknown'],
  [['Fight on High Street', 'a man is bleeding', 'yep'], 'disturbance High Street true yes'],
  [['Come to High Street', 'Break-in', 'nobody', 'yes'], 'break-in High Street true no'],
])("takes a fleet's caller: %j", async (lines, claim) => {
  const talk = await call(lines, { vocabulary: FLEET });
  expect([claims(talk), talk.last.draft]).toEqual([[claim], null]);
});

describe('at the read-back', () => {
  const OPENING = 'Fire in the galley, nobody hurt';

  it.each(['yes?', 'yes but wait', "that's not right", 'maybe', 'no', 'cancel', "don't file it", 'pause', 'not yes'])(
    '"%s" is no agreement',
    async (answer) => expect((await call([OPENING, answer])).done).toEqual([]),
  );

  it.each([
    [["Yes, but it's in the lounge"], 'fire lounge true no'],
    [['no', 'the laundry'], 'fire laundry true no'],
    [['No, smoke'], 'smoke galley true no'],
    [['not the galley, the lounge'], 'fire lounge true no'],
    [['actually the cook is injured'], 'fire galley true yes'],
    [['the fire is out'], 'fire galley false no'],
    [["wait, it's out now", 'no'], 'fire galley false no'],
  ])('a correction is read back in its turn: %j', async (answers, claim) => {
    expect((await call([OPENING, ...answers])).done).toEqual([]);
    expect(claims(await call([OPENING, ...answers, 'yes']))).toEqual([claim]);
  });

  it('a place that is not known is asked about, and the wrong one is not kept', async () => {
    expect((await call([OPENING, "no, it's in the ballroom"])).awaited.at(-1)).toBe('place');
  });
});

it('asks whether a question or a drill is really so, and files nothing if the caller does not know', async () => {
  expect((await call(['Is there a fire in the galley?', "I don't know"])).awaited).toEqual(['present', null]);
  expect(claims(await call(['For exercise, smoke in the galley', 'yes', 'no', 'yes']))).toEqual([
    'smoke galley true no',
  ]);
});

it('offers the places that could be meant', async () => {
  expect((await call(['Smoke in the cabins'])).last.choices).toEqual(['Aft cabins', 'Forward cabins', 'Cancel']);
  expect((await call(['Smoke in the galley and the lounge'])).last.choices).toEqual(['Galley', 'Lounge', 'Cancel']);
});

it('takes two reports in one breath one after the other', async () => {
  const talk = await call(['The galley is on fire and the laundry is flooding', 'no', 'yes', 'no', 'yes']);
  expect(claims(talk)).toEqual(['fire galley true no', 'flooding laundry true no']);
  expect(new Set(talk.replies.flatMap(({ done }) => done?.id ?? [])).size).toBe(2);
});

it('keeps a long conversation within the length of a report', async () => {
  const { done } = await call([`${'Oh dear. '.repeat(50)}Fire!`, `${'Well, '.repeat(70)}the galley`, 'no', 'yes']);
  expect(done[0].text).toMatch(/^Oh dear.{200,250} … .{200,250}the galley$/);
});

describe('a model', () => {
  const believing = (beliefs) => ({
    kind: 'local',
    weigh: async (_words, statements) => statements.map(({ id }) => ({ affirms: 0, denies: 0, ...beliefs[id] })),
  });
  const heard = async (text, ...readers) => (await call([text], { readers })).last.draft;

  it('names a topic that the rules do not know', async () => {
    expect(await heard('The galley is a lake', believing({ flooding: { affirms: 1 } }))).toMatchObject({
      request: { topic: 'flooding', place: 'galley', present: true },
    });
  });

  it.each([
    ['Fire in the galley', { denies: 1 }],
    ['No fire in the galley', { affirms: 1 }],
    ['Is there a fire in the galley?', { affirms: 1 }],
  ])('never overturns the rules, and the caller is asked: %s', async (text, fire) => {
    expect(await heard(text, believing({ fire }))).toMatchObject({ awaits: 'present', request: { present: null } });
  });

  it('that fails gives way to the next, and the last to the rules', async () => {
    const broken = { kind: 'openai', weigh: () => Promise.reject(new Error('Down')) };
    const next = believing({ smoke: { affirms: 1 } });
    expect(await heard('The galley is all grey', broken, next)).toMatchObject({ request: { topic: 'smoke' } });
    expect(await heard('Fire in the galley', broken)).toMatchObject({ awaits: 'hurt' });
  });
});
