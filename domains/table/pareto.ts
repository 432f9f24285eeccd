import { quickselect } from 'd3-array';
import { draw } from '../kit/draws.ts';
import type { DealSpace, Sum } from './space.ts';

const POINTS_PER_LEAF = 8;
/** With many parties nearly every deal must be proved unbeaten, at a cost that grows faster than their number. This bounds it. */
const MOST_VISITS = 100_000_000;
const PROBES = 500;

export interface Front {
  /** The sums of undominated deals, one set after another. */
  rows: Float64Array;
  /** Only one deal in this many was examined. It is 1 unless the work would pass its bound. */
  stride: number;
}

/**
 * The deals that no other beats in one sum without being worse in another. A deal that is beaten on its first issues is
 * beaten whatever follows, so the list is cut down after each issue.
 */
export function undominated(space: DealSpace, sums: Sum[], mostVisits = MOST_VISITS): Front {
  let front: Front = { rows: Float64Array.from(sums, ({ base }) => base), stride: 1 };
  let [rows, isCostly] = [front.rows, false];
  for (const issue of space.open.keys()) {
    const isLast = issue === space.open.length - 1;
    rows = space.extend(rows, sums, issue);
    if (isCostly && !isLast) continue;
    const tree = new PointTree(rows, sums.length);
    const stride = Math.max(1, Math.ceil(tree.visitsNeeded() / mostVisits));
    isCostly = stride > 1;
    if (isCostly && !isLast) continue;
    front = { rows: tree.front(stride), stride };
    rows = front.rows;
  }
  return front;
}

/** A k-d tree, in which each node knows the best value on each axis of the points under it, and their best total. */
class PointTree {
  readonly #points: Float64Array;
  readonly #width: number;
  readonly #totals: Float64Array;
  /** The points, in the order of the leaves. */
  readonly #order: Uint32Array;
  /** For each node, `width` values and then the total. The children of node n are 2n and 2n + 1. */
  readonly #best: Float64Array;
  #visits = 0;

  constructor(points: Float64Array, width: number) {
    const count = points.length / width;
    this.#points = points;
    this.#width = width;
    this.#order = new Uint32Array(count).map((_zero, point) => point);
    this.#totals = new Float64Array(count);
    for (let at = 0; at < points.length; at++) (this.#totals[Math.floor(at / width)] as number) += points[at] as number;
    const nodes = 2 * 2 ** Math.ceil(Math.log2(Math.max(1, count / POINTS_PER_LEAF)));
    this.#best = new Float64Array(nodes * (width + 1)).fill(-Infinity);
    this.#build(1, 0, count, 0);
  }

  /** About how many nodes `front` would visit for all points. */
  visitsNeeded(): number {
    const stride = Math.ceil(this.#order.length / PROBES) || 1;
    this.#visits = 0;
    this.front(stride);
    return this.#visits * stride;
  }

  /** The unbeaten ones among every `stride`th point. */
  front(stride: number): Float64Array {
    const [width, count] = [this.#width, this.#order.length];
    const kept = new Float64Array(Math.ceil(count / stride) * width);
    let end = 0;
    for (let at = 0; at < count; at += stride) {
      // A stride that kept to one place in the leaves would favour some points, so each draws its own.
      const point = this.#order[Math.min(count - 1, at + (draw(0, at, 0) % stride))] as number;
      const values = this.#points.subarray(point * width, (point + 1) * width);
      if (this.#beats(1, 0, count, values, this.#totals[point] as number)) continue;
      kept.set(values, end);
      end += width;
    }
    return kept.subarray(0, end);
  }

  #build(node: number, from: number, to: number, depth: number): void {
    const [points, width, best] = [this.#points, this.#width, this.#best];
    const own = best.subarray(node * (width + 1), (node + 1) * (width + 1));
    const raise = (axis: number, value: number): void => {
      if (value > (own[axis] as number)) own[axis] = value;
    };
    if (to - from <= POINTS_PER_LEAF) {
      for (const point of this.#order.subarray(from, to)) {
        for (let axis = 0; axis < width; axis++) raise(axis, points[point * width + axis] as number);
        raise(width, this.#totals[point] as number);
      }
      return;
    }
    const [middle, axis] = [(from + to) >> 1, depth % width];
    quickselect(
      this.#order,
      middle,
      from,
      to - 1,
      (a, b) => (points[Number(a) * width + axis] as number) - (points[Number(b) * width + axis] as number),
    );
    this.#build(2 * node, from, middle, depth + 1);
    this.#build(2 * node + 1, middle, to, depth + 1);
    for (let at = 0; at < 2 * (width + 1); at++) raise(at % (width + 1), best[2 * node * (width + 1) + at] as number);
  }

  /** Whether a point under this node is no worse on any axis, and has a greater total. */
  #beats(node: number, from: number, to: number, values: Float64Array, total: number): boolean {
    const width = this.#width;
    this.#visits++;
    if ((this.#best[node * (width + 1) + width] as number) <= total) return false;
    if (!reaches(this.#best, node * (width + 1), values)) return false;
    if (to - from > POINTS_PER_LEAF) {
      const middle = (from + to) >> 1;
      return this.#beats(2 * node + 1, middle, to, values, total) || this.#beats(2 * node, from, middle, values, total);
    }
    for (let at = from; at < to; at++) {
      const point = this.#order[at] as number;
      if ((this.#totals[point] as number) > total && reaches(this.#points, point * width, values)) return true;
    }
    return false;
  }
}

function reaches(rows: Float64Array, start: number, values: Float64Array): boolean {
  for (let axis = 0; axis < values.length; axis++) {
    if ((rows[start + axis] as number) < (values[axis] as number)) return false;
  }
  return true;
}
