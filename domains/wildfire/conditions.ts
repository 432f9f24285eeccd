import { type Land, landOf, square } from './land.ts';
import type { Crew, Road, Vehicle } from './scenario.ts';
import type { Fact, Wind } from './schema.ts';
import type { WildfireView } from './state.ts';

/** A view with its facts applied, in the form that the simulator reads. */
export interface Conditions {
  view: WildfireView;
  land: Land;
  kindling: Int32Array;
  /** By the minute at which each starts to blow. */
  winds: Map<number, Wind>;
  roads: Map<string, Road>;
  openRoads: Set<Road>;
  /** By community, counting those already picked up. */
  people: Map<string, number>;
  /** By shelter, counting those already taken. */
  places: Map<string, number>;
  /** `rangeMinutes` is the driving that its fuel allows over the whole incident. */
  vehicles: Map<string, Vehicle & { rangeMinutes: number }>;
  crews: Map<string, Crew>;
}

function factsOf<Kind extends Fact['kind']>({ facts }: WildfireView, kind: Kind): Extract<Fact, { kind: Kind }>[] {
  return facts.filter((fact): fact is Extract<Fact, { kind: Kind }> => fact.kind === kind);
}

export function conditionsOf(view: WildfireView): Conditions {
  const { site, minute } = view;
  const land = landOf(site);
  const kindling = land.kindling.slice();
  for (const { around, radius } of factsOf(view, 'dry-fuel')) {
    for (const cell of square(land, around, radius)) kindling[cell] = (land.kindling[cell] ?? 0) / 2;
  }
  const winds = new Map([[minute, view.wind]]);
  for (const { atMinute, wind } of factsOf(view, 'wind-change')) winds.set(Math.max(minute, atMinute), wind);

  const people = new Map(site.communities.map(({ id, people }) => [id, people]));
  for (const fact of factsOf(view, 'more-people')) {
    people.set(fact.community, (people.get(fact.community) ?? 0) + fact.people);
  }
  const places = new Map(site.shelters.map(({ id, places }) => [id, places]));
  for (const fact of factsOf(view, 'shelter-limit')) {
    places.set(fact.shelter, Math.min(places.get(fact.shelter) ?? 0, fact.places));
  }
  const vehicles = site.vehicles.map((vehicle) => {
    const gauges = factsOf(view, 'low-fuel').filter((fact) => fact.vehicle === vehicle.id);
    const litres = Math.min(vehicle.fuelLitres, ...gauges.map((fact) => fact.litres));
    return { ...vehicle, rangeMinutes: Math.floor((litres * 60) / vehicle.litresPerHour) };
  });
  const closed = [...view.closedRoads, ...factsOf(view, 'road-blocked').map(({ road }) => road)];
  return {
    view,
    land,
    kindling,
    winds,
    roads: byId(site.roads),
    openRoads: new Set(site.roads.filter(({ id }) => !closed.includes(id))),
    people,
    places,
    vehicles: byId(vehicles),
    crews: byId(site.crews),
  };
}

function byId<Item extends { id: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}
