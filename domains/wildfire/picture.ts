import { sameJson } from '../../protocol/canonical.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { spread } from './fire.ts';
import { placesOf, pointOf, rowsOf } from './land.ts';
import { HOLD, misorders } from './orders.ts';
import type { PicturedPlace, PicturedRoad, PicturedUnit, Spot, WildfirePicture } from './picture-types.ts';
import { farEnd } from './roads.ts';
import type { Road } from './scenario.ts';
import type { Plan } from './schema.ts';
import { type Field, peopleMoved, type Unit, type WildfireView, type WildfireWorld } from './state.ts';
import { Traffic } from './traffic.ts';
import { truthOf } from './world.ts';

/** With no plan, or with the one in force, the forecast is of the orders that the units already have. */
export function pictureOf(world: WildfireWorld, shared: WildfireView, plan: Plan | null): WildfirePicture {
  const { site, minute, wind, fire, field, closedRoads } = world.known;
  const truth = conditionsOf(truthOf(world));
  const believed = conditionsOf(shared);
  const { land } = truth;
  const isNew = plan && !sameJson(plan, world.committed) && misorders(believed, plan).length === 0;
  const ahead = new Traffic(believed, isNew ? plan : HOLD, site.minutes).field;
  const forecast = spread(believed, ahead.cuts, shared.forecastSeed, site.minutes);

  const litBetween = (litAt: Iterable<number>, first: number, last: number): WildfirePicture['fire'] =>
    [...litAt].flatMap((at, cell): WildfirePicture['fire'] => {
      const { x, y } = pointOf(land, cell);
      return at >= first && at <= last ? [[x, y, at]] : [];
    });
  const cutBy = ({ cuts }: Field, id: string, last: number): number =>
    cuts.filter(({ line, end }) => line === id && end <= last).length;
  const stateOf = (road: Road): PicturedRoad['state'] => {
    if (closedRoads.includes(road.id)) return 'closed';
    return truth.openRoads.has(road) ? 'open' : 'blocked';
  };
  return {
    minute,
    endMinute: site.minutes,
    width: land.width,
    height: land.height,
    fuel: rowsOf(site.map),
    fire: litBetween(fire.litAt, 0, minute),
    forecastFire: litBetween(forecast.litAt, minute + 1, site.minutes),
    wind,
    places: placesOf(site).map(({ id, name = id, at }) => ({ id, name, at, ...useOf(truth, id) })),
    roads: site.roads.map((road) => {
      const { id, name = id, from, to, minutes } = road;
      return { id, name, from, to, minutes, state: stateOf(road) };
    }),
    lines: [...land.lineCells].map(([id, cells]) => ({
      id,
      cells: cells.map((cell) => pointOf(land, cell)),
      cut: cutBy(field, id, minute),
      forecastCut: cutBy(ahead, id, site.minutes),
    })),
    units: field.units.map((unit) => pictureUnit(truth, unit, ahead)),
  };
}

function useOf(truth: Conditions, id: string): Pick<PicturedPlace, 'kind' | 'people' | 'places'> {
  const { field } = truth.view;
  const places = truth.places.get(id);
  if (places !== undefined) return { kind: 'shelter', people: peopleMoved(field.arrivals, id), places };
  if (truth.people.has(id)) return { kind: 'community', people: waitingAt(truth, field, id), places: null };
  return { kind: truth.land.lineCells.has(id) ? 'line' : 'junction', people: 0, places: null };
}

function pictureUnit(truth: Conditions, unit: Unit, ahead: Field): PicturedUnit {
  const { id, inService, aboard } = unit;
  const { field, minute } = truth.view;
  const vehicle = truth.vehicles.get(id);
  const carrier = field.units.find(({ route, trips }) => route && trips[0]?.crew === id);
  const vehicleKind = vehicle?.carriesCrew ? 'shared' : 'bus';
  return {
    id,
    name: (vehicle ?? truth.crews.get(id))?.name ?? id,
    kind: vehicle ? vehicleKind : 'crew',
    at: spotOf(truth, carrier ?? unit),
    inService,
    aboard,
    route: ahead.drives
      .filter((drive) => drive.unit === id && drive.end > minute)
      .map(({ road, to, end }) => ({ road, to, minute: end })),
  };
}

function spotOf({ view, roads }: Conditions, unit: Unit): Spot {
  const spot = (place: string | undefined): Spot =>
    placesOf(view.site).find(({ id }) => id === place)?.at ?? { x: 0, y: 0 };
  const drive = view.field.drives.find((drive) => drive.unit === unit.id && drive.end > view.minute);
  const road = drive && roads.get(drive.road);
  if (!drive || !road) return spot(unit.at);
  const [from, to] = [spot(farEnd(road, drive.to)), spot(drive.to)];
  const along = (a: number, b: number): number =>
    Math.round(10 * (a + ((b - a) * (view.minute - drive.start)) / road.minutes)) / 10;
  return { x: along(from.x, to.x), y: along(from.y, to.y) };
}
