import { metresBetween, type Place, type Point, project } from '../kit/geometry.ts';
import type { Way } from './geojson.ts';

export interface Link {
  from: number;
  to: number;
  ms: number;
  name: string;
}

/** Every node can be reached from every other. */
export interface StreetGraph {
  nodes: Point[];
  links: Link[];
}

export function travelMs(metres: number, kph: number): number {
  return Math.ceil((metres * 3600) / kph);
}

/** Lines join only where they share a point, so a bridge does not join the road below it. */
export function buildGraph(ways: Way[], origin: Place, defaultKph: number): StreetGraph {
  const nodes: Point[] = [];
  const numbers = new Map<string, number>();
  const nodeAt = (point: Point): number => {
    const key = `${point.x} ${point.y}`;
    if (!numbers.has(key)) numbers.set(key, nodes.push(point) - 1);
    return numbers.get(key) ?? 0;
  };
  const links = ways.flatMap(({ name, line, oneWay, kph }) => {
    const points = line.map(([lon, lat]) => project(origin, { lat, lon }));
    return points.flatMap((end, index): Link[] => {
      const start = points[index - 1];
      if (!start) return [];
      const ms = travelMs(metresBetween(start, end), kph ?? defaultKph);
      const link = { from: nodeAt(start), to: nodeAt(end), ms, name };
      return oneWay ? [link] : [link, { ...link, from: link.to, to: link.from }];
    });
  });
  return largestPart({ nodes, links });
}

/** For each node, the links that have it at one end. */
export function linksBy({ nodes, links }: StreetGraph, end: 'from' | 'to'): Link[][] {
  const lists = nodes.map((): Link[] => []);
  for (const link of links) lists[link[end]]?.push(link);
  return lists;
}

/** A cropped map has one-way streets that lead off its edge. Kosaraju's algorithm finds the part with no such trap. */
function largestPart(graph: StreetGraph): StreetGraph {
  const onward = linksBy(graph, 'from').map((links) => links.map(({ to }) => to));
  const back = linksBy(graph, 'to').map((links) => links.map(({ from }) => from));
  const finished = explore(onward, [...graph.nodes.keys()]).flat();
  const kept = explore(back, finished.toReversed()).reduce((a, b) => (b.length > a.length ? b : a), []);
  const numbers = new Map(kept.map((node, index) => [node, index]));
  return {
    nodes: kept.flatMap((node) => graph.nodes[node] ?? []),
    links: graph.links.flatMap((link) => {
      const [from, to] = [numbers.get(link.from), numbers.get(link.to)];
      return from === undefined || to === undefined ? [] : [{ ...link, from, to }];
    }),
  };
}

/** Depth first from each root in turn: the nodes that it is the first to reach, in finishing order. Empties `next`. */
function explore(next: number[][], roots: number[]): number[][] {
  const seen = new Set<number>();
  return roots.map((root) => {
    const finished: number[] = [];
    const stack = seen.has(root) ? [] : [root];
    for (let node = stack.at(-1); node !== undefined; node = stack.at(-1)) {
      seen.add(node);
      const neighbour = next[node]?.pop();
      if (neighbour === undefined) finished.push(...stack.splice(-1));
      else if (!seen.has(neighbour)) stack.push(neighbour);
    }
    return finished;
  });
}
