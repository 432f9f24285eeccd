import { sameJson } from '../../protocol/canonical.ts';
import type { EvidenceResult, Observation } from '../../protocol/domain.ts';
import { alertsAfter } from '../kit/alerts.ts';
import { learn } from '../kit/observations.ts';
import { reachOf } from './alert-reach.ts';
import { cellAt, landOf } from './land.ts';
import { strayReference } from './references.ts';
import { type Fact, type Ignition, type Point, WILDFIRE_LIMITS, type WildfireEvidence } from './schema.ts';
import { UNLIT, type Unit, type WildfireView, type WildfireWorld } from './state.ts';
import { describeFact } from './wording.ts';

type Result = EvidenceResult<WildfireWorld>;

export function observe({ id, agent, fact }: { id: string; agent: string; fact: Fact }): Observation<Fact> {
  return { id, owner: agent, text: describeFact(fact), fact };
}

export function applyEvidence(world: WildfireWorld, evidence: WildfireEvidence): Result {
  const { site, minute, closedRoads, field } = world.known;
  const stray = strayReference(site, evidence);
  if (stray !== null) return { result: 'rejected', reason: `${stray}.` };
  if (minute >= site.minutes) return { result: 'noted', reason: 'The simulated time is over.' };

  switch (evidence.kind) {
    case 'wind-shift':
      return revise(world, { wind: evidence.wind }, (fact) => fact.kind === 'wind-change' && fact.atMinute <= minute);
    case 'road-closed':
      return revise(world, { closedRoads: [...new Set([...closedRoads, evidence.road])] });
    case 'road-reopened':
      return revise(
        world,
        { closedRoads: closedRoads.filter((road) => road !== evidence.road) },
        (fact) => fact.kind === 'road-blocked' && fact.road === evidence.road,
      );
    case 'ignition':
      return evidence.atMinute === undefined
        ? ignite(world, evidence.cells)
        : igniteAt(world, evidence, evidence.atMinute);
    case 'out-of-service':
    case 'back-in-service': {
      const change = (unit: Unit): Unit =>
        evidence.kind === 'out-of-service' ? standDown(world.known, unit) : { ...unit, inService: true };
      const units = field.units.map((unit) => (unit.id === evidence.unit ? change(unit) : unit));
      return revise(world, { field: { ...field, units } });
    }
    case 'shelter-capacity': {
      const { shelter, places } = evidence;
      const shelters = site.shelters.map((old) => (old.id === shelter ? { ...old, places } : old));
      const overruled = (fact: Fact): boolean => fact.kind === 'shelter-limit' && fact.shelter === shelter;
      return revise(world, { site: { ...site, shelters } }, overruled);
    }
    case 'official-alert': {
      const change = alertsAfter(world.known.alerts, evidence, { minute, reach: reachOf(evidence, world) });
      return 'reason' in change ? { result: 'noted', ...change } : revise(world, change);
    }
    case 'observation':
      return learn(world, observe(evidence), WILDFIRE_LIMITS.observations);
  }
}

/** Changes what is public, and drops the observations that the news overrules. */
function revise(
  world: WildfireWorld,
  change: Partial<WildfireView>,
  lapses: (fact: Fact) => boolean = () => false,
): Result {
  const observations = world.observations.filter(({ fact }) => !lapses(fact));
  const same = Object.entries(change).every(([key, value]) => sameJson(value, world.known[key as keyof WildfireView]));
  if (same && observations.length === world.observations.length) {
    return { result: 'noted', reason: 'That was already so.' };
  }
  return { result: 'bumped', world: { ...world, observations, known: { ...world.known, ...change } } };
}

/** One for a later minute is put aside, and comes again as news. */
function igniteAt(world: WildfireWorld, ignition: Ignition, atMinute: number): Result {
  const { minute, site } = world.known;
  const others = (world.coming ?? []).filter(
    (one) => one.atMinute !== atMinute || !sameJson(one.cells, ignition.cells),
  );
  if (atMinute >= site.minutes)
    return { result: 'noted', reason: `The incident ends first, at minute ${site.minutes}.` };
  if (atMinute <= minute) {
    const rest = { ...world, coming: others };
    const lit = ignite(rest, ignition.cells);
    return lit.result === 'noted' ? { ...lit, world: rest } : lit;
  }
  if (others.length >= WILDFIRE_LIMITS.comingIgnitions)
    return { result: 'rejected', reason: `${WILDFIRE_LIMITS.comingIgnitions} later ignitions can wait at most.` };
  return {
    result: 'noted',
    reason: `It takes effect at minute ${atMinute}.`,
    world: { ...world, coming: [...others, ignition] },
  };
}

function ignite(world: WildfireWorld, points: Point[]): Result {
  const { site, fire, field, minute } = world.known;
  const land = landOf(site);
  const cleared = new Set(field.cuts.filter(({ end }) => end <= minute).map(({ cell }) => cell));
  const cells = points.map((point) => cellAt(land, point));
  const caught = new Set(
    cells.filter((cell) => fire.litAt[cell] === UNLIT && land.kindling[cell] !== 0 && !cleared.has(cell)),
  );
  if (caught.size === 0) return { result: 'noted', reason: 'Those cells are already alight or have no fuel.' };
  return revise(world, { fire: { ...fire, litAt: fire.litAt.map((at, cell) => (caught.has(cell) ? minute : at)) } });
}

/** It keeps only the trips that deliver those on board. */
function standDown({ site }: WildfireView, unit: Unit): Unit {
  const toShelter = unit.trips.findIndex(({ to }) => site.shelters.some(({ id }) => id === to)) + 1;
  const withCrew = unit.route !== null && unit.trips[0]?.crew !== undefined;
  const trips = unit.trips.slice(0, unit.aboard > 0 ? toShelter : Number(withCrew));
  const duty = unit.duty === 'cutting' ? null : unit.duty;
  return { ...unit, inService: false, trips, route: trips.length > 0 ? unit.route : null, duty };
}
