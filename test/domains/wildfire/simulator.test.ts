import { describe, expect, test } from 'vitest';
import { wildfire } from '../../../domains/wildfire/domain.ts';
import { hashOf } from '../../../protocol/canonical.ts';
import { gateFaults } from '../../../protocol/forecast.ts';
import { presetFields, viewOf } from '../incidents.ts';
import { after, answer, forecast, knowing, open, planOf, told } from './millbrook.ts';

const ONE_RUN = { 'bus-1': ['millbrook', 'school'] };
const FERRY = { to: 'gap-line', crew: 'hand-crew' };
const ALL_CREWS = { truck: [FERRY], 'engine-1': ['north-line'], 'engine-2': ['north-line'] };

const pictureOf = (world, plan = null) => wildfire.picture(world, viewOf(wildfire, world), plan);
const codes = (world, orders) => forecast(world, orders).violations.map(({ code }) => code);
const burned = (world, orders = {}) => forecast(world, orders).metrics.burned;

describe('the fire', () => {
  test('runs downwind', () => {
    const reach = (from) => {
      const columns = pictureOf(after(open({ wind: { from, kph: 30 }, ignitions: [{ x: 17, y: 10 }] }), {}, 40)).fire;
      return [17 - Math.min(...columns.map(([x]) => x)), Math.max(...columns.map(([x]) => x)) - 17];
    };
    expect(reach('west')[1]).toBeGreaterThan(3 * reach('west')[0]);
    expect(reach('east')[0]).toBeGreaterThan(3 * reach('east')[1]);
  });

  test('is slower in heavier fuel, faster in dry fuel, and never on bare ground or water', () => {
    const { map } = presetFields(wildfire, 'normal');
    expect(burned(open({ map: map.replaceAll(',', 'T') }))).toBeLessThan(burned(open()) / 2);
    expect(burned(knowing({ kind: 'dry-fuel', around: { x: 10, y: 10 }, radius: 6 }))).toBeGreaterThan(burned(open()));
    const { fuel, fire } = pictureOf(after(open({ minutes: 300 }), {}, 300));
    expect(new Set(fire.map(([x, y]) => fuel[y][x]))).toEqual(new Set(',*T'));
  });

  test('burns less when crews cut lines, and least when the truck brings the third crew', () => {
    const { truck: _truck, ...engines } = ALL_CREWS;
    expect(burned(open(), engines)).toBeLessThan(burned(open()));
    expect(burned(open(), ALL_CREWS)).toBeLessThan(0.75 * burned(open(), engines));
  });

  test('has draws of its own when realised, which no view holds', () => {
    const world = open();
    const cells = ({ fire, forecastFire }) => [...fire, ...forecastFire].sort().join();
    expect(cells(pictureOf(after(world, {}, 120)))).not.toBe(cells(pictureOf(world)));
    expect(cells(pictureOf(open({}, 2)))).not.toBe(cells(pictureOf(world)));
    expect(JSON.stringify(viewOf(wildfire, world))).not.toContain(String(world.realisedSeed));
  });
});

describe('the realised run', () => {
  const start = knowing({ kind: 'wind-change', atMinute: 35, wind: { from: 'south', kph: 20 } });
  const orders = { ...ONE_RUN, ...ALL_CREWS };

  test('is the same however time is cut up', () => {
    const stepped = [61, 600, 2_100, 2_160, 7_200].reduce(
      (world, s) => wildfire.advance(world, s, []),
      after(start, orders, 0),
    );
    expect(stepped.known.fire).toEqual(after(start, orders, 120).known.fire);
    expect(wildfire.outcome(stepped)).toEqual(wildfire.outcome(after(start, orders, 120)));
  });

  test('is the same on every machine (a change here needs a new domain version)', () => {
    const end = after(start, orders, 120);
    expect([wildfire.version, hashOf(end.known.fire), wildfire.outcome(end)]).toMatchInlineSnapshot(`
      [
        "1",
        "7406d56c0167b5c1e5c27f33988ea1cc195b4db16dd1a1e3c8f07e2aaad9ec7b",
        {
          "burned": 848,
          "crewRisk": 11,
          "delay": 100.1,
          "exposure": 7890,
          "finish": 27,
          "fuel": 16,
          "loss": 20865,
          "sheltered": 30,
          "unsheltered": 110,
        },
      ]
    `);
  });
});

describe('traffic', () => {
  test('a run takes its roads and its loading, and burns fuel', () => {
    // 8 minutes to Millbrook, 6 to load, and 8 and 5 to the school, at 30 litres an hour.
    expect(forecast(open(), ONE_RUN).metrics).toMatchObject({
      unsheltered: 110,
      finish: 27,
      fuel: 11,
      shelterLoad: 24,
    });
  });

  test('a vehicle waits for a road that is full', () => {
    expect(forecast(open(), { ...ONE_RUN, truck: ['millbrook', 'school'] }).metrics.finish).toBe(27 + 8);
  });

  test('the trip under way carries into the next plan, which replaces the rest', () => {
    const underWay = after(open(), { 'bus-1': ['millbrook', 'school', 'pine-hollow', 'school'] }, 18);
    expect(forecast(underWay, {}).metrics.unsheltered).toBe(80);
    expect(forecast(underWay, { 'bus-1': [] }).metrics).toMatchObject({ unsheltered: 110, finish: 27 });
  });

  test('a driver who finds a road blocked turns back and goes round', () => {
    const end = after(knowing({ kind: 'road-blocked', road: 'creek-bridge' }), ONE_RUN, 120);
    expect(wildfire.outcome(end)).toMatchObject({ sheltered: 30, finish: 14 + 5 + 19 });
  });

  test('routes come quickest first, and avoid what the view knows to be blocked', () => {
    const routes = (world) => wildfire.findRoutes(viewOf(wildfire, world), 'millbrook', 'school');
    expect(routes(open())[0]).toEqual({ via: ['creek-bridge', 'school-road'], seconds: 780 });
    const round = routes(knowing({ kind: 'road-blocked', road: 'creek-bridge' }));
    expect(round.length).toBeGreaterThan(1);
    expect(round.flatMap(({ via }) => via)).not.toContain('creek-bridge');
  });

  test('the picture has a vehicle part of the way along its road, with its route', () => {
    const plan = planOf(open(), ONE_RUN);
    expect(pictureOf(after(open(), ONE_RUN, 4), plan).units[0]).toMatchObject({
      at: { x: 24, y: 11 },
      route: [{ road: 'mill-road', minute: 8 }, { road: 'creek-bridge' }, { road: 'school-road', minute: 27 }],
    });
  });
});

test.each([
  ['unknown-unit', open(), { tractor: ['school'] }],
  ['unknown-place', open(), { truck: ['atlantis'] }],
  ['unknown-road', open(), { truck: [{ to: 'school', via: ['motorway'] }] }],
  ['no-engine', open(), { 'hand-crew': ['gap-line'] }],
  ['cannot-carry-crew', open(), { 'bus-1': [FERRY] }],
  ['not-a-passenger', open(), { truck: [{ to: 'gap-line', crew: 'engine-1' }] }],
  ['out-of-service', told(open(), { kind: 'out-of-service', unit: 'bus-1' }), ONE_RUN],
  ['mixed-load', open(), { truck: ['millbrook', 'station', FERRY] }],
  ['crew-not-there', open(), { truck: ['school', FERRY] }],
  ['broken-route', open(), { truck: [{ to: 'school', via: ['lake-road'] }] }],
  ['road-closed', knowing({ kind: 'road-blocked', road: 'creek-bridge' }), ONE_RUN],
  ['no-route', told(open(), { kind: 'road-closed', road: 'gap-track' }), { truck: [FERRY] }],
  ['out-of-fuel', knowing({ kind: 'low-fuel', vehicle: 'bus-1', litres: 10 }), ONE_RUN],
  ['shelter-full', knowing({ kind: 'shelter-limit', shelter: 'school', places: 29 }), ONE_RUN],
  ['road-on-fire', after(open(), {}, 70), { 'engine-1': ['gap-line'] }],
  ['too-late', open({ minutes: 27 }), ONE_RUN],
])('names the violation %s, and holding is feasible even after such orders', (code, world, orders) => {
  expect(new Set(codes(world, orders))).toEqual(new Set([code]));
  expect(codes(wildfire.commit(world, planOf(world, orders)), {})).toEqual([]);
});

test('a unit cannot be ordered twice', () => {
  const { orders } = planOf(open(), ONE_RUN);
  const { violations } = wildfire.forecast(wildfire.publicView(open()), { orders: [...orders, ...orders] });
  expect(violations.map(({ code }) => code)).toEqual(['ordered-twice']);
});

const shuttle = (times, ...stops) => Array.from({ length: times }, () => stops).flat();
const JOYRIDES = Object.fromEntries(['bus-1', 'bus-2', 'truck'].map((id) => [id, shuttle(5, 'fairground', 'station')]));

test.each([
  ['unsheltered', open(), {}],
  ['exposure', open(), {}],
  ['delay', open(), {}],
  ['burned', open(), {}],
  ['crewRisk', open({ crews: [{ id: 'slow', at: 'station', minutesPerCell: 20 }] }), { slow: ['gap-line'] }],
  ['fuel', open({ wind: { from: 'east', kph: 10 } }), JOYRIDES],
  ['shelterLoad', knowing({ kind: 'shelter-limit', shelter: 'school', places: 30 }), ONE_RUN],
  ['finish', after(open(), {}, 114), { 'bus-2': ['south-fork'] }],
])('a feasible plan can miss the floor of %s', (id, world, orders) => {
  expect(codes(world, orders)).toEqual([]);
  expect(gateFaults(forecast(world, orders)).map(({ code }) => code)).toContain(id);
});

describe('evidence', () => {
  test.each([
    { kind: 'wind-shift', wind: { from: 'north', kph: 10 } },
    { kind: 'road-closed', road: 'mill-road' },
    { kind: 'ignition', cells: [{ x: 25, y: 2 }] },
    { kind: 'out-of-service', unit: 'bus-1' },
    { kind: 'shelter-capacity', shelter: 'school', places: 60 },
    { id: 'a', kind: 'observation', agent: 'logistics', fact: { kind: 'road-blocked', road: 'mill-road' } },
  ])('$kind changes a forecast, and is only noted the second time', (evidence) => {
    const world = told(open(), evidence);
    expect(forecast(world, ONE_RUN)).not.toEqual(forecast(open(), ONE_RUN));
    expect(answer(world, { ...evidence, id: 'again' }).result).toBe('noted');
  });

  test('is rejected if it names what is not there', () => {
    expect(answer(open(), { kind: 'road-closed', road: 'm1' }).reason).toMatch(/"m1" is not one of: mill-road/);
    expect(answer(open(), { kind: 'ignition', cells: [{ x: 36, y: 0 }] }).reason).toMatch(/off the map/);
  });

  test('an observation changes nothing that is public, and lapses when news overrules it', () => {
    const world = knowing({ kind: 'road-blocked', road: 'mill-road' });
    expect(wildfire.publicView(world)).toEqual(wildfire.publicView(open()));
    const reopened = told(world, { kind: 'road-reopened', road: 'mill-road' });
    expect(wildfire.observations(reopened)).toEqual([]);
    const reuse = { id: 'secret', kind: 'observation', agent: 'logistics', fact: world.observations[0].fact };
    expect(answer(reopened, reuse).result).toBe('rejected');
  });

  test('a bus that goes out of service delivers those on board, and no more until it is back', () => {
    const loaded = after(open(), { 'bus-1': shuttle(2, 'millbrook', 'school') }, 10);
    const broken = told(loaded, { kind: 'out-of-service', unit: 'bus-1' });
    expect(wildfire.outcome(after(broken, {}, 120)).sheltered).toBe(30);
    const mended = told(after(broken, {}, 30), { kind: 'back-in-service', unit: 'bus-1' });
    expect(wildfire.outcome(after(mended, ONE_RUN, 120)).sheltered).toBe(60);
  });
});
