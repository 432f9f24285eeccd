import { describe, expect, it } from 'vitest';
import { readReport } from '../../../domains/kit/reports/reading.ts';
import { ship } from '../../../domains/ship/domain.ts';
import { BARGE, breach, flareUp, job, orders, report, sensor, Voyage } from './barge.ts';

const vocabulary = ship.reports.vocabulary(ship.scenarioSchema.parse(BARGE));

describe('the words of a report', () => {
  it.each([
    ['We are taking on water in the MACHINERY SPACE!', 'flooding', 'engine-room', true],
    ['engineroom ablaze', 'fire', 'engine-room', true],
    ["We can't stop the fire in the hold", 'fire', 'hold', true],
    ['No sign of fire in the hold', 'fire', 'hold', false],
    ['No fire in the hold, only smoke', 'smoke', 'hold', true],
    ['No smoke or flames in the hold', 'fire', 'hold', false],
    ['The fire in the hold was a false alarm', 'fire', 'hold', false],
    ['Fire in the hold, this is not a false alarm', 'fire', 'hold', true],
  ])('%s', (text, topic, place, present) => {
    expect(readReport(vocabulary, text)).toEqual({ topic, place, present, problem: null });
  });

  it.each([
    ['Fire!', 'does not say where'],
    ['Something is wrong in the hold', 'does not say what is happening'],
    ['Fire between the hold and the engine room', 'names several places'],
  ])('are never guessed at: %s', (text, problem) => {
    const voyage = new Voyage().hear(report('Cook', text));
    expect([voyage.results, voyage.reason]).toEqual([['rejected'], expect.stringContaining(problem)]);
  });
});

describe('reports of one event', () => {
  it('merge whatever their words, and a second source corroborates the first', () => {
    const voyage = new Voyage().hear(report('Oiler', 'Water in the machinery space'));
    expect(voyage.feed).toEqual(['flooding engine-room unverified 1']);
    expect(ship.unverified(ship.publicView(voyage.world))).toEqual(['flooding in engine-room']);
    voyage.hear(sensor('bilge', 'engine-room'), report('Cook', 'The engine room is flooding'));
    expect(voyage.feed).toEqual(['flooding engine-room corroborated 3']);
    expect(ship.unverified(ship.publicView(voyage.world))).toEqual([]);
    expect(voyage.results).toEqual(['bumped', 'noted', 'noted']);
  });

  it('stay apart when the kind, the place or the time differs', () => {
    const voyage = new Voyage().hear(report('A', 'Smoke in the hold'), report('B', 'Water in the hold'));
    voyage.hear(report('C', 'Smoke in the engine room')).until(11).hear(report('D', 'Smoke in the hold'));
    expect(voyage.feed.map((event) => event.split(' ').slice(-2).join(' '))).toEqual(Array(4).fill('unverified 1'));
  });

  it('are not corroborated by one person who repeats them, and a repeat voids no round', () => {
    const voyage = new Voyage().hear(report('Cook', 'Fire in the hold'), report('cook ', 'The hold is burning'));
    expect([voyage.feed, voyage.results]).toEqual([['fire hold unverified 1'], ['bumped', 'noted']]);
  });

  it('are contradicted by a denial, and forecasts then leave the fire out', () => {
    const voyage = new Voyage().hear(sensor('thermal', 'hold'));
    expect(voyage.forecast(orders({})).metrics.fireDamage).toBeGreaterThan(0);
    voyage.hear(report('Steward', 'No fire in the hold'));
    expect([voyage.feed, voyage.results]).toEqual([['fire hold contradicted 2'], ['bumped', 'bumped']]);
    expect(voyage.forecast(orders({})).metrics).toMatchObject({ fireDamage: 0, unchecked: 1 });
  });

  it('are settled by a team that goes to look', () => {
    const voyage = new Voyage().hear(report('Cook', 'Fire in the hold', { mistaken: true }));
    voyage.commit(orders({ alpha: [job('inspect', 'hold')] })).until(2);
    const [check] = ship.news(voyage.world, []);
    const { result, world } = ship.applyEvidence(voyage.world, { ...check, id: `system:${check.id}` });
    expect([result, world.events[0].state]).toEqual(['bumped', 'contradicted']);
    expect(world.events[0].sources.at(-1)).toMatchObject({ kind: 'check', name: 'alpha', present: false });
  });
});

it('a chattering sensor bumps the state once, however long it goes on', () => {
  const voyage = new Voyage();
  for (let flip = 0; flip < 40; flip++) voyage.until(flip >> 1).hear(sensor('smoke', 'hold', flip % 2 === 0));
  expect(voyage.results).toEqual(['bumped', ...Array(39).fill('noted')]);
  expect(voyage.world.events).toMatchObject([{ sources: [{ reports: 40, chattering: true }] }]);
});

it('no agent can tell a mistaken report from a true one', () => {
  const [mistaken, real] = [true, undefined].map((flag) => {
    const { world } = new Voyage().hear({ ...report('Cook', 'Fire in the hold'), id: 'r', mistaken: flag });
    return ship.publicView(world);
  });
  expect(mistaken).toEqual(real);
});

describe('a hazard that starts again', () => {
  const afterWork = (damage, action) =>
    new Voyage()
      .hear(damage, report('Cook', `${damage.kind === 'breach' ? 'A leak' : 'Fire'} in the hold`))
      .commit(orders({ alpha: [job(action, 'hold')] }))
      .until(11);
  const hold = ({ world }) => world.aboard.rooms[2];

  it.each([
    ['fire', flareUp('hold'), 'smother', 'fire', 'The hold is on fire again'],
    ['flooding', breach('hold', 12), 'patch', 'leak', 'The hold is leaking again'],
  ])('is news, even from the same person: %s', (topic, damage, action, gauge, text) => {
    const voyage = afterWork(damage, action);
    expect(hold(voyage)[gauge]).toBe(0);
    voyage.hear(report('Cook', text));
    expect([voyage.results.at(-1), voyage.feed.at(-1)]).toEqual(['bumped', `${topic} hold unverified 1`]);
    expect([hold(voyage)[gauge] > 0, voyage.world.aboard.finished]).toEqual([true, []]);
    expect(voyage.hear(report('Cook', text)).results.at(-1)).toBe('noted');
  });

  it('is news from a sensor too', () => {
    const voyage = afterWork(flareUp('hold'), 'smother').hear(sensor('thermal', 'hold'));
    expect(voyage.results.at(-1)).toBe('bumped');
  });

  it('is not the water that a patched leak has left', () => {
    const voyage = afterWork(breach('hold', 12), 'patch').hear(report('Mate', 'There is water in the hold'));
    expect([hold(voyage).water > 0, voyage.results.at(-1), hold(voyage).leak]).toEqual([true, 'noted', 0]);
  });

  it('may be a mistake, which a check finds, and after that may be true', () => {
    const voyage = afterWork(flareUp('hold'), 'smother').hear(report('Cook', 'Fire in the hold', { mistaken: true }));
    voyage.commit(orders({ alpha: [job('inspect', 'hold')] })).until(14);
    const check = ship.news(voyage.world, []).find(({ kind }) => kind === 'check');
    voyage.world = ship.applyEvidence(voyage.world, { ...check, id: `system:${check.id}` }).world;
    expect([voyage.feed.at(-1), hold(voyage).fire]).toEqual(['fire hold contradicted 2', 0]);
    voyage.hear(report('Cook', 'Fire in the hold'));
    expect([voyage.results.at(-1), hold(voyage).fire > 0]).toEqual(['bumped', true]);
  });
});

it('a scenario still opens if the words of a scripted report are now asked about', () => {
  const script = [{ atSeconds: 0, evidence: report('Cook', 'Is there a fire in the hold?') }];
  expect(ship.scenarioSchema.safeParse({ ...BARGE, script }).success).toBe(true);
});
