import { hashOf } from './canonical.ts';
import type { Forecast } from './forecast.ts';

/**
 * A plan's ticket in a lot, in which the lowest wins. It is a hash, so merit plays no part. The figures come first, without
 * their owners' names or order, because a plan's own text may name the agents or list them as the scenario does.
 */
function ticketOf({ plan, forecast }: { plan: unknown; forecast: Forecast }): string {
  const figures = forecast.targets.map(({ value, aspiration, floor }) => JSON.stringify([value, aspiration, floor]));
  return hashOf(figures.sort()) + hashOf(plan);
}

/** The same plans, the lowest ticket first. The forecasts must be of one view. */
export function byLot<Entrant extends { plan: unknown; forecast: Forecast }>(entrants: Entrant[]): Entrant[] {
  return entrants
    .map((entrant) => ({ entrant, ticket: ticketOf(entrant) }))
    .sort((a, b) => Number(a.ticket > b.ticket) - Number(a.ticket < b.ticket))
    .map(({ entrant }) => entrant);
}
