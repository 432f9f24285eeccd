import type { Observation } from '../../protocol/domain.ts';
import { expiriesAt } from '../kit/alerts.ts';
import { layoutOf } from './layout.ts';
import { DEPTH, depthOf, THICK_SMOKE } from './physics.ts';
import { type Fact, SENSORS, type ShipEvidence } from './schema.ts';
import { at, hazardKey, type ShipWorld } from './state.ts';
import { nextMinute } from './world.ts';

type Sensor = keyof typeof SENSORS;

/** What the ship has to tell now: checks of doubtful reports, sensors that go off, and tasks that cannot be done. */
export function newsOf(world: ShipWorld, disclosed: Observation<Fact>[]): ShipEvidence[] {
  const { site, aboard, doubts, visits, snags, alarmed, newsCount } = world;
  if (aboard.minute >= site.minutes) return [];
  const checks = doubts.flatMap(({ hazard, compartment }) => {
    const filmed = disclosed.some(
      ({ fact }) => fact.kind === 'footage' && fact.hazard === hazard && fact.compartment === compartment,
    );
    const team = filmed ? null : visits.find((visit) => visit.compartment === compartment)?.team;
    return team === undefined ? [] : [{ kind: 'check', hazard, compartment, team } as const];
  });
  const alarms = site.compartments.flatMap(({ id: compartment, deck }, room) => {
    const { fire, smoke } = at(aboard.rooms, room);
    const tripped: Record<Sensor, boolean> = {
      thermal: fire > 0,
      bilge: deck === site.decks.at(-1) && depthOf({ layout: layoutOf(site) }, aboard, room) >= DEPTH.alarm,
      smoke: smoke >= THICK_SMOKE,
    };
    return (Object.keys(tripped) as Sensor[])
      .filter((sensor) => tripped[sensor] && !alarmed.includes(hazardKey(SENSORS[sensor], compartment)))
      .map((sensor) => ({ kind: 'sensor', sensor, compartment, alarm: true }) as const);
  });
  const blocks = snags.map(({ task, note }) => ({ kind: 'task-status', task, status: 'blocked', note }) as const);
  const own = [...checks, ...alarms, ...blocks].map((news, index) => ({
    ...news,
    id: `${news.kind}-${newsCount + index + 1}`,
  }));
  return [...own, ...expiriesAt(aboard.minute, world.alerts)];
}

export function nextNewsSeconds(from: ShipWorld): number | null {
  for (let world = from; world.aboard.minute < from.site.minutes; ) {
    world = nextMinute(world);
    if (newsOf(world, []).length > 0) return 60 * world.aboard.minute;
  }
  return null;
}
