import { metresBetween } from '../kit/geometry.ts';
import type { Severity } from './kinds.ts';
import { impossibleEta, outruns } from './physics.ts';
import type { Order, Plan } from './schema.ts';
import type { Bid } from './state.ts';
import type { DispatchView, Opening } from './view.ts';

export const HOLD: Plan = { orders: [] };

/** What a second of waiting weighs. */
export const WEIGHTS: Record<Severity, number> = { 'life-threatening': 4, urgent: 2, routine: 1 };

/** A unit counts this many metres beyond its district as one second of delay. */
export const METRES_PER_SECOND_AWAY = 50;
/** Pulling a unit off a call must gain more than this. */
const DIVERSION_SECONDS = 120;

export function bidOf({ claims }: DispatchView, unit: string): Bid | undefined {
  return claims.find((claim): claim is Bid => claim.kind === 'bid' && claim.unit === unit);
}

export function isImpossible(view: DispatchView, unit: string): boolean {
  const bid = bidOf(view, unit);
  if (!bid || view.topSpeed === null) return false;
  const lastFix = view.units.find(({ id }) => id === unit)?.lastFix ?? null;
  return outruns(view.topSpeed, bid, lastFix) || impossibleEta(view.topSpeed, bid, view.calls) !== undefined;
}

/** The unit's own bid or, if it has made none, the map's estimate. */
export function etaOf(view: DispatchView, opening: Opening, unit: string): number {
  const bid = bidOf(view, unit)?.etas.find(({ call }) => call === opening.call);
  return (bid ?? opening.candidates.find((candidate) => candidate.unit === unit))?.seconds ?? 0;
}

export function metresFromBase(view: DispatchView, { unit, call }: Pick<Order, 'unit' | 'call'>): number {
  const [from, to] = [view.units.find(({ id }) => id === unit), view.calls.find(({ id }) => id === call)];
  return from && to ? metresBetween(from.base, to.at) : 0;
}

function confirmersIn({ claims }: DispatchView, { call, need, confirmedBy }: Opening): Set<string> {
  const fresh = claims.filter((word) => word.kind === 'scene' && word.call === call && !word.remaining.includes(need));
  return new Set([...confirmedBy, ...fresh.map(({ unit }) => unit)]);
}

/** How many units an opening still lacks, given what has been said in this round. */
export function lacking(view: DispatchView, opening: Opening): number {
  const wordsLacking = Math.max(0, view.quorum - confirmersIn(view, opening).size);
  return Math.min(opening.count, wordsLacking);
}

function costOf(view: DispatchView, opening: Opening, unit: string): number {
  const { call, kind } = view.units.find(({ id }) => id === unit) ?? {};
  const away = Math.max(0, metresFromBase(view, { unit, call: opening.call }) - view.districtMetres);
  // A unit of the right kind can do the work if it turns out not to be done, which spares another trip.
  const unsuited = kind === opening.need ? 0 : DIVERSION_SECONDS;
  return etaOf(view, opening, unit) + away / METRES_PER_SECOND_AWAY + (call ? DIVERSION_SECONDS : 0) + unsuited;
}

/**
 * Takes the openings in order of urgency and gives each the units that cost least. `believing` is a unit whose bid is
 * taken as it stands, and `without` one that is left out.
 */
export function assign(
  view: DispatchView,
  { believing, without }: { believing?: string; without?: string } = {},
): Plan {
  const orders: Order[] = [];
  const usable = (unit: string): boolean =>
    unit !== without &&
    bidOf(view, unit)?.inService !== false &&
    (unit === believing || !isImpossible(view, unit)) &&
    !orders.some((order) => order.unit === unit);
  for (const opening of view.openings) {
    const chosen = opening.candidates
      .filter(({ unit }) => usable(unit))
      .map(({ unit }) => ({ unit, cost: costOf(view, opening, unit) }))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, lacking(view, opening));
    orders.push(...chosen.map(({ unit }) => ({ unit, call: opening.call, need: opening.need })));
  }
  return normalisePlan({ orders });
}

export function normalisePlan({ orders }: Plan): Plan {
  const byKey = new Map(
    orders.map(({ unit, call, need }) => [JSON.stringify([unit, call, need]), { unit, call, need }]),
  );
  return { orders: [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, order]) => order) };
}
