import { sum } from 'd3-array';
import { type Forecast, shortfall, type Target } from '../../protocol/forecast.ts';

/** Lower is better. */
export type Cost = (forecast: Forecast) => number;

/** Where a figure lies from its aspiration (0) to its floor (1). */
function position({ value, aspiration, floor }: Target): number {
  return (value - aspiration) / Math.max(1, floor - aspiration);
}

/** Rises ever faster towards the floor. Doing better than the aspiration still counts for a little. */
function discontent(target: Target): number {
  const at = position(target);
  return at > 0 ? at + at * at : at / 10;
}

function beyond(target: Target, concession: number): number {
  const gap = shortfall(target, concession);
  return gap > 0 ? 1 + gap / Math.max(1, target.floor - target.aspiration) : 0;
}

export const compromise: Cost = ({ violations, targets }) =>
  1e6 * violations.length + sum(targets, (target) => 100 * beyond(target, 1) + discontent(target));

/** One agent's own targets, within every floor and, where it can, within what the others demand at this concession. */
export function costFor(agent: string, concession: number): Cost {
  const ofOther = (target: Target): number => 3 * beyond(target, concession) + discontent(target) / 100;
  return ({ violations, targets }) =>
    1e6 * violations.length +
    sum(targets, (target) => 100 * beyond(target, 1) + (target.agent === agent ? discontent(target) : ofOther(target)));
}

/** One agent's own targets, whatever that does to the others' floors. */
export function costAlone(agent: string): Cost {
  return (forecast) => {
    const targets = forecast.targets.filter((target) => target.agent === agent);
    return compromise({ ...forecast, targets }) + compromise(forecast) / 1_000;
  };
}

/** The figures in one number, by what a unit of each weighs. It is for comparisons: no agent may decide by it. */
export function lossOf(weights: Record<string, number>, figures: Record<string, number>): number {
  return sum(Object.entries(weights), ([id, weight]) => weight * (figures[id] ?? 0));
}

/** Whatever floors a plan misses. */
export function costByLoss(weights: Record<string, number>): Cost {
  return ({ violations, metrics }) => 1e6 * violations.length + lossOf(weights, metrics);
}

/** The first of the cheapest. There must be an item. */
export function cheapest<Item>(items: Item[], priceOf: (item: Item) => number): Item {
  return items.map((item) => ({ item, price: priceOf(item) })).reduce((a, b) => (b.price < a.price ? b : a)).item;
}
