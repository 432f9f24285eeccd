import type { Route } from '../../protocol/domain.ts';
import type { Road } from './scenario.ts';

const ROUTES_OFFERED = 3;

interface Way {
  via: string[];
  minutes: number;
}

/** Where a road leads from this place, or undefined if it does not touch it. */
export function farEnd(road: Road, place: string): string | undefined {
  if (road.from === place) return road.to;
  return road.to === place ? road.from : undefined;
}

/** The quickest way to every place that these roads reach. */
export function waysFrom(roads: Iterable<Road>, start: string): Map<string, Way> {
  const ways = new Map<string, Way>([[start, { via: [], minutes: 0 }]]);
  // A set visits what is added while it is read, so this goes on until no way gets shorter.
  const improved = new Set([start]);
  for (const place of improved) {
    improved.delete(place);
    const { via = [], minutes = 0 } = ways.get(place) ?? {};
    for (const road of roads) {
      const next = farEnd(road, place);
      if (next === undefined || minutes + road.minutes >= (ways.get(next)?.minutes ?? Infinity)) continue;
      ways.set(next, { via: [...via, road.id], minutes: minutes + road.minutes });
      improved.add(next);
    }
  }
  return ways;
}

/** The quickest route, then the quickest of those that each avoid one of its roads. */
export function routesBetween(roads: Road[], from: string, to: string): Route[] {
  const quickest = waysFrom(roads, from).get(to);
  if (!quickest) return [];
  const others = quickest.via.flatMap((avoided) => {
    const rest = roads.filter(({ id }) => id !== avoided);
    return waysFrom(rest, from).get(to) ?? [];
  });
  const distinct = new Map([quickest, ...others].map((way) => [way.via.join(), way]));
  return [...distinct.values()]
    .sort((a, b) => a.minutes - b.minutes)
    .slice(0, ROUTES_OFFERED)
    .map(({ via, minutes }) => ({ via, seconds: minutes * 60 }));
}
