import { LRUCache } from 'lru-cache';
import TinyQueue from 'tinyqueue';
import { between, least, metresBetween, type Point } from '../kit/geometry.ts';
import { type Link, linksBy, type StreetGraph, travelMs } from './streets.ts';

export interface Terrain {
  graph: StreetGraph | null;
  /** Off the graph, a trip is the straight line times `detour`, at `kph`. */
  detour: number;
  kph: number;
}

export interface Waypoint extends Point {
  ms: number;
  /** The street by which it is reached. */
  via: string;
}

/** For each node, the first link of its quickest way to one goal. */
type Tree = (Link | undefined)[];

interface Memo {
  incoming: Link[][];
  trees: LRUCache<number, Tree>;
  nearest: LRUCache<string, number>;
}

const CACHED_TREES = 128;
const CACHED_POINTS = 4_096;
const memos = new WeakMap<StreetGraph, Memo>();

function memoOf(graph: StreetGraph): Memo {
  const memo = memos.get(graph) ?? {
    incoming: linksBy(graph, 'to'),
    trees: new LRUCache<number, Tree>({ max: CACHED_TREES }),
    nearest: new LRUCache<string, number>({ max: CACHED_POINTS }),
  };
  memos.set(graph, memo);
  return memo;
}

function nearestNode(graph: StreetGraph, point: Point): number {
  const { nearest } = memoOf(graph);
  const key = `${point.x} ${point.y}`;
  const node = nearest.get(key) ?? graph.nodes.indexOf(least(graph.nodes, (at) => metresBetween(at, point)) ?? point);
  nearest.set(key, node);
  return node;
}

/** Dijkstra's algorithm, backwards, since many units ask the way to one call. */
function treeTo(graph: StreetGraph, goal: number): Tree {
  const { incoming, trees } = memoOf(graph);
  const known = trees.get(goal);
  if (known) return known;
  const tree: Tree = graph.nodes.map(() => undefined);
  const best = graph.nodes.map((_, node) => (node === goal ? 0 : Infinity));
  const queue = new TinyQueue([{ node: goal, ms: 0 }], (a, b) => a.ms - b.ms || a.node - b.node);
  for (let next = queue.pop(); next; next = queue.pop()) {
    for (const link of incoming[next.node] ?? []) {
      const ms = next.ms + link.ms;
      if (ms >= (best[link.from] ?? 0)) continue;
      best[link.from] = ms;
      tree[link.from] = link;
      queue.push({ node: link.from, ms });
    }
  }
  trees.set(goal, tree);
  return tree;
}

/** The nearest point on the streets. */
export function onStreet({ graph }: Terrain, point: Point): Point {
  return graph?.nodes[nearestNode(graph, point)] ?? point;
}

/** The quickest way by the map, timed from 0. */
export function route({ graph, detour, kph }: Terrain, from: Point, to: Point): Waypoint[] {
  const way: Waypoint[] = [{ x: from.x, y: from.y, ms: 0, via: '' }];
  const go = ({ x, y }: Point, link?: Link): void => {
    const last = way.at(-1) ?? { ...from, ms: 0 };
    const ms = link?.ms ?? travelMs(metresBetween(last, { x, y }) * detour, kph);
    if (ms > 0) way.push({ x, y, ms: last.ms + ms, via: link?.name ?? '' });
  };
  if (graph) {
    const start = nearestNode(graph, from);
    const tree = treeTo(graph, nearestNode(graph, to));
    go(graph.nodes[start] ?? from);
    for (let link = tree[start]; link; link = tree[link.to]) go(graph.nodes[link.to] ?? to, link);
  }
  go(to);
  return way;
}

export function endMs(trip: Waypoint[]): number {
  return trip.at(-1)?.ms ?? 0;
}

export function positionOn(trip: Waypoint[], ms: number): Point {
  const index = trip.findIndex((waypoint) => waypoint.ms > ms);
  const [last, next] = index === -1 ? [trip.at(-1), undefined] : [trip[index - 1], trip[index]];
  if (last && next) return between(last, next, (ms - last.ms) / (next.ms - last.ms));
  const { x = 0, y = 0 } = last ?? next ?? {};
  return { x, y };
}

/**
 * A new trip from wherever the old one has got to. A moving unit first drives on to the next point of its street, so it
 * never turns against a one-way street; a standing one first takes `startMs` to set off.
 */
export function reroute(
  terrain: Terrain,
  trip: Waypoint[],
  { nowMs, to, startMs, percent }: { nowMs: number; to: Point; startMs: number; percent: number },
): Waypoint[] {
  const here = { ...positionOn(trip, nowMs), ms: nowMs, via: '' };
  const ahead = trip.find(({ ms }) => ms > nowMs);
  const start = ahead ? (terrain.graph ? ahead : here) : { ...here, ms: nowMs + startMs };
  const onward = route(terrain, start, to).slice(1);
  return [here, start, ...onward.map((point) => ({ ...point, ms: start.ms + Math.ceil((point.ms * percent) / 100) }))];
}
