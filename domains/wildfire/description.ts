import { extent, min, range } from 'd3-array';
import { describeAlert } from '../kit/alerts.ts';
import { cellAt, type Land, landOf, pointOf, rowsOf } from './land.ts';
import type { Point } from './schema.ts';
import { peopleMoved, type Unit, type WildfireView } from './state.ts';
import { blowing } from './wording.ts';

/** A larger map is drawn with several cells to a sign. */
const SKETCH_SIDE = 10;

export function describeView(view: WildfireView): string {
  const { site, minute, wind, closedRoads, field, alerts = [] } = view;
  const land = landOf(site);
  const alight = view.fire.litAt.flatMap((litAt, cell) => (litAt <= minute ? pointOf(land, cell) : []));
  const toFire = (at: Point): number | undefined =>
    min(alight, ({ x, y }) => Math.max(Math.abs(x - at.x), Math.abs(y - at.y)));
  const communities = site.communities.map(
    ({ id, at, people }) =>
      `${id} ${where(at)} ${Math.max(0, people - peopleMoved(field.pickups, id))} waiting, fire ${toFire(at)} cells off`,
  );
  const shelters = site.shelters.map(
    ({ id, at, places }) => `${id} ${where(at)} ${Math.max(0, places - peopleMoved(field.arrivals, id))} free`,
  );
  const lines = site.lines.map(({ id, at, to }) => {
    const done = field.cuts.filter(({ line, end }) => line === id && end <= minute).length;
    return `${id} ${where(at)} to ${where(to)}${done > 0 ? `, ${done} cells cut` : ''}`;
  });
  const roads = site.roads.map(
    ({ id, from, to, minutes }) => `${id} ${from}~${to} ${minutes}${closedRoads.includes(id) ? ' CLOSED' : ''}`,
  );
  const span = (axis: keyof Point): string => extent(alight, (point) => point[axis]).join(' to ');
  return [
    `Minute ${minute} of ${site.minutes}. Wind ${blowing(wind)}. (x,y) runs east and south, in cells of 200 m.`,
    `Fire: ${alight.length} cells, x ${span('x')}, y ${span('y')}.`,
    ...alerts.map(describeAlert),
    `Communities: ${communities.join('; ')}`,
    `Shelters: ${shelters.join('; ')}`,
    ...(lines.length > 0 ? [`Fire lines for crews to cut: ${lines.join('; ')}`] : []),
    ...field.units.map((unit) => describeUnit(view, unit)),
    `Roads, with their ends and minutes: ${roads.join('; ')}`,
    sketchOf(view, land, alight),
  ].join('\n');
}

function where({ x, y }: Point): string {
  return `(${x},${y})`;
}

function describeUnit({ site, minute }: WildfireView, unit: Unit): string {
  const vehicle = site.vehicles.find(({ id }) => id === unit.id);
  const crew = site.crews.find(({ id }) => id === unit.id);
  const litres = vehicle && Math.max(0, vehicle.fuelLitres - (unit.drivenMinutes * vehicle.litresPerHour) / 60);
  const facts = [
    !unit.inService && 'OUT OF SERVICE',
    vehicle && `${vehicle.seats} seats, fuel for ${Math.floor(((litres ?? 0) * 60) / vehicle.litresPerHour)} min`,
    vehicle?.carriesCrew && 'can carry a crew',
    crew && `cuts a cell in ${crew.minutesPerCell} min${crew.engine ? '' : ', needs a ride'}`,
    unit.aboard > 0 && `${unit.aboard} aboard`,
    unit.duty,
    unit.readyAt > minute && `busy until minute ${unit.readyAt}`,
    unit.trips.length > 0 && `ordered to ${unit.trips.map(({ to }) => to).join(' → ')}`,
  ];
  return `${unit.id} at ${unit.at}: ${facts.filter(Boolean).join(', ')}`;
}

/** Each sign stands for a square of cells: fire if any of them burns, and otherwise the cover at its middle. */
function sketchOf({ site }: WildfireView, land: Land, alight: Point[]): string {
  const step = Math.ceil(Math.max(land.width, land.height) / SKETCH_SIDE);
  const cover = rowsOf(site.map).join('');
  const burning = new Set(alight.map(({ x, y }) => where({ x: x - (x % step), y: y - (y % step) })));
  const middle = (from: number, size: number): number => Math.min(from + Math.floor(step / 2), size - 1);
  const sign = (x: number, y: number): string | undefined =>
    burning.has(where({ x, y })) ? '#' : cover[cellAt(land, { x: middle(x, land.width), y: middle(y, land.height) })];
  const rows = range(0, land.height, step).map((y) =>
    range(0, land.width, step)
      .map((x) => sign(x, y))
      .join(''),
  );
  return `Map by rows, ${step} cells a sign (# fire , grass * brush T timber . bare ~ water): ${rows.join(' ')}`;
}
