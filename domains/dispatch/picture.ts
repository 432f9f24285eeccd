import { metresBetween } from './geometry.ts';
import { outcomeOf } from './outcome.ts';
import { isElsewhere } from './physics.ts';
import type { DispatchPicture, UnitPicture } from './picture-types.ts';
import { bidOf } from './planning.ts';
import { truePosition } from './sensors.ts';
import { type DispatchWorld, isMet, isTrusted, type Unit } from './state.ts';
import { type StreetGraph, travelMs } from './streets.ts';
import type { DispatchView } from './view.ts';

/** Streets at this speed or more are drawn as main roads. */
const FAST_KPH = 50;

/** Joins links back into lines, and draws a two-way street once. */
function streetsOf({ nodes, links }: StreetGraph): DispatchPicture['streets'] {
  const directions = new Set(links.map(({ from, to }) => `${from} ${to}`));
  const drawn = new Set<string>();
  const streets: DispatchPicture['streets'] = [];
  for (const { from, to, ms } of links) {
    const [start, end] = [nodes[from], nodes[to]];
    if (!start || !end || drawn.has(`${to} ${from}`)) continue;
    drawn.add(`${from} ${to}`);
    const look = {
      oneWay: !directions.has(`${to} ${from}`),
      fast: ms <= travelMs(metresBetween(start, end), FAST_KPH),
    };
    const last = streets.at(-1);
    if (last?.line.at(-1) === start && last.oneWay === look.oneWay && last.fast === look.fast) last.line.push(end);
    else streets.push({ line: [start, end], ...look });
  }
  return streets;
}

function unitPicture(world: DispatchWorld, shared: DispatchView, unit: Unit): UnitPicture {
  const { id, kind, trust, job, trip, losses } = unit;
  const at = truePosition(world, unit);
  const claimed = bidOf(shared, id)?.at;
  const ahead = job ? trip.filter(({ ms }) => ms > world.seconds * 1000).map(({ x, y }) => ({ x, y })) : [];
  return {
    ...{ id, kind, trust, at, removed: !isTrusted(unit), compromised: world.compromised.includes(id) },
    claimedAt: claimed && isElsewhere(claimed, at) ? claimed : null,
    doing: job?.phase ?? 'free',
    call: job?.call ?? null,
    route: ahead.length > 0 ? [at, ...ahead] : [],
    losses: losses.map(({ claim, seconds, proof, reason }) => ({ claim, seconds, proof, reason })),
  };
}

export function pictureOf(world: DispatchWorld, shared: DispatchView): DispatchPicture {
  const { city, seconds, units, callers } = world;
  return {
    ...{ seconds, callers, origin: city.origin, hospitals: city.hospitals },
    streets: city.graph ? streetsOf(city.graph) : [],
    bases: units.map(({ base }) => base),
    units: units.map((unit) => unitPicture(world, shared, unit)),
    calls: world.calls
      .filter(({ closed }) => !closed)
      .map((call) => ({
        ...{ id: call.id, label: call.label, at: call.at, severity: call.severity, real: call.real },
        needs: call.needs.filter((need) => !isMet(world, call, need)).map(({ kind }) => kind),
        waitedSeconds: seconds - call.receivedSeconds,
      })),
    disputes: world.disputes.map(({ by, against, call }) => ({ by, against, call })),
    score: outcomeOf(world),
  };
}
