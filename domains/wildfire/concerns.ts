import { min, sum } from 'd3-array';
import type { Offer } from '../../protocol/domain.ts';
import { amountOf } from '../kit/measures.ts';
import { conditionsOf } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { HECTARES_PER_CELL, pointOf } from './land.ts';
import type { WildfireView, WildfireWorld } from './state.ts';
import { blowing } from './wording.ts';

const KILOMETRES_PER_CELL = 0.2;

const people = (count: number): string => (count === 1 ? '1 person' : amountOf(count, 'people'));

/** Those who wait nearest to the fire come first. */
export const concerns: Offer<'concerns', { world: WildfireWorld; view: WildfireView }> = (_world, shared) => {
  const { site, fire, field, minute, wind } = shared;
  const conditions = conditionsOf(shared);
  const lit = fire.litAt.flatMap((litAt, cell) => (litAt <= minute ? pointOf(conditions.land, cell) : []));
  const waiting = site.communities
    .map(({ id, name = id, at }) => ({
      name,
      count: waitingAt(conditions, field, id),
      cells: min(lit, ({ x, y }) => Math.hypot(x - at.x, y - at.y)) ?? Infinity,
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.cells - b.cells)
    .map(({ name, count, cells }) => {
      const away = `, with the fire ${(cells * KILOMETRES_PER_CELL).toFixed(1)} km away`;
      return `Still waiting in ${name}: ${people(count)}${cells === 0 ? ', and the fire is there' : lit.length > 0 ? away : ''}`;
    });
  const aboard = sum(field.units, (unit) => unit.aboard);
  const closed = site.roads.filter((road) => !conditions.openRoads.has(road)).map(({ id, name = id }) => name);
  const out = field.units.filter(({ inService }) => !inService).map(({ id }) => id);
  return [
    ...waiting,
    ...(aboard > 0 ? [`On the road to a shelter: ${people(aboard)}`] : []),
    `The fire has burned ${amountOf(lit.length * HECTARES_PER_CELL, 'hectares')}, and the wind blows ${blowing(wind)}`,
    ...(closed.length > 0 ? [`Roads that cannot be used: ${closed.join(', ')}`] : []),
    ...(out.length > 0 ? [`Out of service: ${out.join(', ')}`] : []),
  ].map((text) => ({ text }));
};
