import { wildfire } from '../../../domains/wildfire/domain.ts';
import { preset, viewOf } from '../incidents.ts';

/** The world of the normal preset, with no observations unless the changes give some. */
export const open = (changes = {}, seed = 1) =>
  wildfire.open(preset(wildfire, 'normal', { observations: [], ...changes }), seed);

/** From `{ unit: [trip, ...] }`, where a trip may be just its destination. */
export const planOf = (world, orders) =>
  wildfire.normalise(
    wildfire.publicView(world),
    wildfire.planSchema.parse({
      orders: Object.entries(orders).map(([unit, trips]) => ({
        unit,
        trips: trips.map((trip) => (typeof trip === 'string' ? { to: trip } : trip)),
      })),
    }),
  );

export const forecast = (world, orders) => wildfire.forecast(viewOf(wildfire, world), planOf(world, orders));

export const after = (world, orders, minute) =>
  wildfire.advance(wildfire.commit(world, planOf(world, orders)), minute * 60, []);

export const answer = (world, evidence) =>
  wildfire.applyEvidence(world, wildfire.evidenceSchema.parse({ id: 'news', ...evidence }));

export const told = (world, evidence) => answer(world, evidence).world;

export const knowing = (fact) => open({ observations: [{ id: 'secret', agent: 'logistics', fact }] });
