import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { hurtIn } from '../../domains/kit/reports/hurt.ts';
import { readReport } from '../../domains/kit/reports/reading.ts';
import { ship } from '../../domains/ship/domain.ts';
import { packagePath } from '../../files/package-path.ts';
import { preset } from './incidents.ts';

const worlds = {
  ship: ship.reports.vocabulary(preset(ship, 'flood-and-fire')),
  fleet: dispatch.reports.vocabulary(preset(dispatch, 'honest')),
};

function read(world, text, stated = {}) {
  const { topic, place, present, problem } = readReport(worlds[world], text, stated);
  return problem ?? `${present ? '' : 'no '}${topic}, ${place}`;
}

describe('by rule alone', () => {
  it.each([
    ["I didn't see any fire in the galley", 'no fire, galley'],
    ['The fire in the galley is out', 'no fire, galley'],
    ['There was a fire in the galley but we put it out', 'no fire, galley'],
    ["I don't think the lounge is on fire", 'no fire, lounge'],
    ['We patched the leak in the laundry', 'no flooding, laundry'],
    ['The fire in the galley is not out', 'fire, galley'],
    ['The fire in the galley is out of control', 'fire, galley'],
    ["There's a fire out on the muster station", 'fire, muster-station'],
    ['Fire over in the galley', 'fire, galley'],
    ['A pipe is leaking all over the laundry', 'flooding, laundry'],
    ['Fire broke out in the galley', 'fire, galley'],
    ['Fire in the galley, everyone is out', 'fire, galley'],
    ['no there is a fire in the galley', 'fire, galley'],
    ['This is not a drill, fire in the galley', 'fire, galley'],
    ['no one is hurt the galley is on fire', 'fire, galley'],
    ['The lounge is fine but the galley is on fire', 'fire, galley'],
    ['No fire in the lounge, but there is a fire in the galley', 'fire, galley'],
    ['Fire in the galley, not the lounge', 'fire, galley'],
    ['Fire in the galley, no wait, the lounge', 'fire, lounge'],
    ['Smoke in the laundry, I mean flooding', 'flooding, laundry'],
    ['fier in the galey', 'fire, galley'],
  ])('%s', (text, reading) => {
    expect(read('ship', text)).toBe(reading);
  });

  it.each([
    'Is there a fire in the galley?',
    'is the galley on fire',
    'If there is a fire in the galley, call me',
    'A fire in the galley would be bad',
    'We had a fire in the galley last year',
    'There was a fire in the galley',
    'This is a drill. Fire in the galley.',
    'Check the galley for fire',
    'The galley nearly caught fire',
    'Put out the fire in the galley',
    'The sprinklers killed the fire in the galley',
    'The fire that started in the galley fizzled',
    'Smoke in the galley is a thing of the past',
    'Reports of a fire in the galley are overblown',
    "I can't say there is no fire in the galley",
    'No fire anywhere except the galley',
  ])('asks about: %s', (text) => {
    expect(read('ship', text)).toContain('does not say plainly');
  });

  it.each(['The fire door in the galley is stuck', 'There is a light in the galley', 'New flooring in the galley'])(
    'hears no hazard in: %s',
    (text) => expect(read('ship', text)).toContain('does not say what is happening'),
  );

  it('hears a house fire, and no fall, where nobody is injured', () => {
    const text = 'No one is injured but the house is on fire';
    expect(readReport(worlds.fleet, text)).toMatchObject({ topic: 'house-fire', place: null, present: true });
    expect(read('fleet', `${text}, Salt St`)).toBe('house-fire, Salt Street');
    expect(read('fleet', 'A man is injured in a crash on Salt Street')).toBe('collision, Salt Street');
    expect(read('fleet', 'The bins on Salt Street are not on fire')).toBe('no rubbish-fire, Salt Street');
    expect(read('fleet', 'The bin fire has spread to the house on Salt Street')).toBe('house-fire, Salt Street');
  });

  it('takes what is stated, and reads the rest for that', () => {
    const text = 'No fire in the generator room, only smoke';
    expect(read('ship', text, { topic: 'fire' })).toBe('no fire, generator-room');
    expect(read('ship', 'Is the galley on fire?', { present: true })).toBe('fire, galley');
    expect(read('ship', 'Come quickly', { topic: 'fire', place: 'galley' })).toBe('fire, galley');
    expect(read('ship', 'Nothing to see here', { topic: 'fire', place: 'galley' })).toContain('does not say plainly');
  });

  it('reads no sentence of the development set wrongly', () => {
    const cases = parse(readFileSync(packagePath('bench', 'reports', 'development.csv')), { columns: true });
    const wrong = cases.filter(({ world, text, topic, place, claim }) => {
      const reading = readReport(worlds[world], text);
      const isRight = topic.includes(reading.topic) && place === reading.place && reading.present === (claim === 'so');
      return reading.problem === null && !isRight;
    });
    expect([cases.length > 100, wrong]).toEqual([true, []]);
  });
});

it.each([
  ['Two people are injured', true],
  ['Nobody is hurt except the cook, who is bleeding', true],
  ['No one is injured but the house is on fire', false],
  ['no casualties', false],
  ["I don't know if anyone is hurt", null],
  ['Somebody will get hurt', null],
  ['The galley is on fire', null],
])('is anyone hurt: %s', (text, hurt) => {
  expect(hurtIn(text)).toBe(hurt);
});
