import { expect, test } from 'vitest';
import { dieFrom } from '../../../domains/kit/draws.ts';
import { wildfire } from '../../../domains/wildfire/domain.ts';
import { generateScenario } from '../../../domains/wildfire/generate.ts';
import { shortlist, viewOf } from '../incidents.ts';
import { after, forecast, open, planOf, told } from './millbrook.ts';

function randomOrders({ known: { site, field } }, die) {
  const any = (places) => places[die(places.length)].id;
  const runs = () => Array.from({ length: die(5) }, () => [any(site.communities), any(site.shelters)]).flat();
  const working = site.vehicles.filter(({ id }) => field.units.find((unit) => unit.id === id).inService);
  return Object.fromEntries(working.map(({ id }) => [id, runs()]));
}

/** A generated map with a floor of 0, part of the way through random orders, after some bad news. */
function strained(seed, die) {
  const scenario = generateScenario(seed);
  const targets = { ...scenario.targets, unsheltered: { aspiration: 0, floor: 0 } };
  const start = wildfire.open({ ...scenario, targets, minutes: 50 + die(70) }, seed);
  const news = [
    [{ kind: 'out-of-service', unit: 'bus-1' }],
    ['school', 'hall'].map((shelter) => ({ kind: 'shelter-capacity', shelter, places: 20 + die(50) })),
    scenario.roads.filter(() => die(2) === 0).map(({ id }) => ({ kind: 'road-closed', road: id })),
  ][seed % 3];
  return news.reduce(
    (world, evidence) => told(world, evidence) ?? world,
    after(start, randomOrders(start, die), die(30)),
  );
}

test('no plan does better than the bound, whatever was undisclosed', () => {
  const limits = new Set();
  let met = 0;
  for (let seed = 0; seed < 36; seed++) {
    const die = dieFrom(seed);
    const world = strained(seed, die);
    const [blind, informed] = [wildfire.publicView(world), viewOf(wildfire, world)];
    const figures = wildfire.proveNoPlan(blind)?.figures;
    if (!figures) continue;
    const plans = [
      ...shortlist(wildfire, informed, 'evacuation'),
      ...Array.from({ length: 20 }, () => planOf(world, randomOrders(world, die))),
    ];
    const left = [blind, informed].flatMap((view) =>
      plans.map((plan) => wildfire.forecast(view, plan).metrics.unsheltered),
    );
    expect(Math.min(...left), `seed ${seed}`).toBeGreaterThanOrEqual(figures.unsheltered);
    met += Number(Math.min(...left) === figures.unsheltered);
    limits.add(
      ['reachable', 'seats', 'places'].find((limit) => figures[limit] === figures.people - figures.unsheltered),
    );
  }
  expect(limits.size, 'each of the three limits decided some proof').toBe(3);
  expect(met, 'the bound is met exactly, so one that was too high would be caught').toBeGreaterThan(3);
});

test.each([
  ['time', { minutes: 60 }, { minutes: 59 }, 60],
  ['fuel', { fuelLitres: 22 }, { fuelLitres: 21 }, 60],
])('the bound is exact where %s decides', (_limit, enough, short, people) => {
  const worldWith = ({ minutes = 120, fuelLitres = 100 }) =>
    open({
      minutes,
      ignitions: [{ x: 35, y: 0 }],
      communities: [{ id: 'town', at: { x: 1, y: 1 }, people }],
      junctions: [],
      lines: [],
      crews: [],
      roads: [{ id: 'road', from: 'town', to: 'school', minutes: 11 }],
      vehicles: [{ id: 'bus', at: 'school', seats: 30, fuelLitres }],
    });
  const twoRuns = { bus: ['town', 'school', 'town', 'school'] };
  expect(forecast(worldWith(enough), twoRuns).metrics.unsheltered).toBe(0);
  expect(wildfire.proveNoPlan(wildfire.publicView(worldWith(enough)))).toBeNull();
  expect(wildfire.proveNoPlan(wildfire.publicView(worldWith(short))).figures.unsheltered).toBe(30);
});
