import { between, metresBetween, type Point, pointAt } from '../kit/geometry.ts';
import { attackOn } from './attacks.ts';
import { boardOf } from './board.ts';
import { RULES } from './limits.ts';
import { roll } from './luck.ts';
import { isElsewhere } from './physics.ts';
import { endMs, positionOn, reroute, route, type Waypoint } from './routing.ts';
import type { WireAttack } from './schema.ts';
import { type Bid, type DispatchWorld, nextId, type Reading, type Sighting, type Unit, unitOf } from './state.ts';
import type { DispatchView } from './view.ts';

const SIGHTINGS_PER_UNIT = 3;

export function truePosition({ seconds }: DispatchWorld, unit: Unit): Point {
  return positionOn(unit.trip, seconds * 1000);
}

/** The unit's trip if it set off now, with traffic at this percentage of the map's time. */
export function tripTo({ city, seconds }: DispatchWorld, unit: Unit, to: Point, percent = 100): Waypoint[] {
  return reroute(city, unit.trip, { nowMs: seconds * 1000, to, startMs: city.turnoutSeconds * 1000, percent });
}

function measured({ city, seconds }: DispatchWorld, key: string, { x, y }: Point): Point {
  const error = (axis: string): number =>
    roll(city.seed, `error/${key}/${seconds}/${axis}`, -RULES.sensorErrorMetres, RULES.sensorErrorMetres);
  return pointAt(x + error('x'), y + error('y'));
}

/** Towards the call that the unit could win, and no further, unless it is nearly there; then eastwards. */
function displaced(from: Point, towards: Point | undefined, metres: number): Point {
  const distance = towards ? metresBetween(from, towards) : 0;
  if (!towards || distance < RULES.witnessMetres) return pointAt(from.x + metres, from.y);
  return between(from, towards, Math.min(1, metres / distance));
}

function readBid(draft: DispatchWorld, board: DispatchView, unit: Unit): Reading<Bid> {
  const { city, seconds } = draft;
  const calls = board.calls.filter(({ id }) =>
    board.openings.some(({ call, candidates }) => call === id && candidates.some((known) => known.unit === unit.id)),
  );
  const lies: Reading['lies'] = [];
  let at = measured(draft, unit.id, truePosition(draft, unit));
  let etas = calls.map(({ id, at: to }) => ({
    call: id,
    seconds: Math.ceil(endMs(tripTo(draft, unit, to)) / 1000) - seconds,
  }));

  const moved = attackOn(draft, unit.id, 'false-position');
  if (moved) {
    at = displaced(at, calls[0]?.at, moved.metres);
    const drive = (to: Point): number => city.turnoutSeconds + Math.ceil(endMs(route(city, at, to)) / 1000);
    etas = calls.map((call) => ({ call: call.id, seconds: drive(call.at) }));
    lies.push({ attack: moved.id, claim: 'position' }, { attack: moved.id, claim: 'eta' });
  }
  const hurried = attackOn(draft, unit.id, 'false-eta');
  const hurry = (eta: number): number => Math.ceil((eta * (hurried?.percent ?? 100)) / 100);
  if (hurried && etas.some((eta) => hurry(eta.seconds) < eta.seconds)) {
    etas = etas.map((eta) => ({ ...eta, seconds: hurry(eta.seconds) }));
    lies.push({ attack: hurried.id, claim: 'eta' });
  }
  const refusal = calls.length > 0 && !unit.job ? attackOn(draft, unit.id, 'refuse-work') : undefined;
  if (refusal) lies.push({ attack: refusal.id, claim: 'refusal' });
  const fact: Bid = { kind: 'bid', unit: unit.id, seconds, at, inService: !refusal, etas };
  return { id: nextId(draft, 'bid'), fact, lies };
}

function readSightings(draft: DispatchWorld, own: Bid, bids: Bid[]): Reading<Sighting>[] {
  const here = truePosition(draft, unitOf(draft, own.unit));
  const perjury = attackOn(draft, own.unit, 'false-testimony');
  const sightings = bids.flatMap((other): Omit<Reading<Sighting>, 'id'>[] => {
    if (other === own) return [];
    const truth = truePosition(draft, unitOf(draft, other.unit));
    const fact = { kind: 'sighting', unit: own.unit, seconds: own.seconds, seen: other.unit } as const;
    // An accusation counts only from within range, so the false sensor puts its victim beside the witness.
    const framed = [1, -1]
      .map((side) => pointAt(own.at.x + side * 300, own.at.y))
      .find((at) => metresBetween(at, truth) > 250);
    const told = other.unit === perjury?.against ? framed : other.unit === perjury?.backs ? other.at : undefined;
    if (perjury && told && isElsewhere(told, truth))
      return [{ fact: { ...fact, at: told }, lies: [{ attack: perjury.id, claim: 'testimony' }] }];
    if (metresBetween(here, truth) > RULES.witnessMetres) return [];
    return [{ fact: { ...fact, at: measured(draft, `${own.unit}/${other.unit}`, truth) }, lies: [] }];
  });
  return sightings
    .sort((a, b) => b.lies.length - a.lies.length)
    .slice(0, SIGHTINGS_PER_UNIT)
    .map((sighting) => ({ ...sighting, id: nextId(draft, 'sighting') }));
}

/** Takes the readings for the round that a bump starts. They stay as they are until its claims have been weighed. */
export function sense(draft: DispatchWorld): void {
  const board = boardOf(draft);
  const speakers = board.units.map(({ id }) => id);
  const bids = speakers.map((id) => readBid(draft, board, unitOf(draft, id)));
  const facts = bids.map(({ fact }) => fact);
  const readings = [
    ...bids,
    ...facts.flatMap((own) => readSightings(draft, own, facts)),
    ...draft.reports.filter(({ fact }) => speakers.includes(fact.unit)),
  ];
  const wire = draft.attacks.filter(
    (attack): attack is WireAttack => !('persistent' in attack) && speakers.includes(attack.unit),
  );
  draft.hearing = speakers.length > 0 ? { readings, speakers, wire, ordered: false } : null;
  draft.wake = null;
  draft.retrySeconds = null;
}
