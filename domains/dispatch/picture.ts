import { metresBetween, project } from '../kit/geometry.ts';
import { outcomeOf, realCalls, responsesOf } from './outcome.ts';
import { isElsewhere } from './physics.ts';
import type { CallFate, DispatchPicture, UnitPicture } from './picture-types.ts';
import { bidOf } from './planning.ts';
import { whoWaits } from './questions.ts';
import type { Plan } from './schema.ts';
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
  const { id, kind, base, trust, job, trip, losses } = unit;
  const at = truePosition(world, unit);
  const claimed = bidOf(shared, id)?.at;
  const ahead = job ? trip.filter(({ ms }) => ms > world.seconds * 1000).map(({ x, y }) => ({ x, y })) : [];
  return {
    ...{ id, kind, base, trust, at, removed: !isTrusted(unit), compromised: world.compromised.includes(id) },
    attacks: [...new Set(world.attacks.filter((attack) => attack.unit === id).map((attack) => attack.kind))],
    claimedAt: claimed && isElsewhere(claimed, at) ? claimed : null,
    doing: job?.phase ?? 'free',
    call: job?.call ?? null,
    route: ahead.length > 0 ? [at, ...ahead] : [],
    losses: losses.map(({ id, claim, seconds, proof, reason }) => ({ id, claim, seconds, proof, reason })),
  };
}

export function pictureOf(world: DispatchWorld, shared: DispatchView, plan: Plan | null): DispatchPicture {
  const { city, seconds, units, callers, hearing } = world;
  const { origin, hospitals, districtMetres } = city;
  const contested = whoWaits(world)
    .flatMap(({ options }) => options)
    .flatMap(({ evidence }) => (evidence.kind === 'who-waits' ? [evidence.first] : []));
  return {
    ...{ seconds, callers, origin, hospitals, districtMetres },
    metresPerDegree: project(origin, { lat: origin.lat + 1, lon: origin.lon + 1 }),
    streets: city.graph ? streetsOf(city.graph) : [],
    units: units.map((unit) => unitPicture(world, shared, unit)),
    calls: world.calls
      .filter(({ closed }) => !closed)
      .map((call) => ({
        ...{ id: call.id, label: call.label, at: call.at, severity: call.severity, real: call.real },
        evidenceId: call.evidenceId,
        needs: call.needs.filter((need) => !isMet(world, call, need)).map(({ kind }) => kind),
        waitedSeconds: seconds - call.receivedSeconds,
        reached: responsesOf(call).length > 0,
        contested: contested.includes(call.id),
      })),
    past: [...world.past, ...world.calls].filter(({ closed }) => closed).map(({ at }) => at),
    orders: plan && hearing && !hearing.ordered ? plan.orders : [],
    disputes: world.disputes.map(({ by, against, call }) => ({ by, against, call })),
    score: outcomeOf(world),
  };
}

/** In the order in which they came. */
export function fatesOf(world: DispatchWorld): CallFate[] {
  const fates = realCalls(world).map((call): CallFate => {
    const { evidenceId, label, severity, receivedSeconds, needs, closed } = call;
    const responses = responsesOf(call);
    const done = needs.every(({ doneSeconds }) => doneSeconds !== null);
    return {
      ...{ evidenceId, label, severity, receivedSeconds, recordedSeconds: call.recordedResponseSeconds },
      fate: closed ? (done ? 'served' : 'abandoned') : 'open',
      firstSeconds: responses.length > 0 ? Math.min(...responses) : null,
      allSeconds: responses.length === needs.length ? Math.max(...responses) : null,
    };
  });
  return fates.sort((a, b) => a.receivedSeconds - b.receivedSeconds);
}
