import { sameJson } from '../../protocol/canonical.ts';
import type { EvidenceResult } from '../../protocol/domain.ts';
import { mergeReport, type ReportedEvent, type Sighting } from '../kit/reports/events.ts';
import type { ReportReader } from '../kit/reports/reader.ts';
import { readReport } from '../kit/reports/reading.ts';
import { copyOf, footageOf } from './conditions.ts';
import { layoutOf, roomOf } from './layout.ts';
import { DEPTH, depthOf } from './physics.ts';
import { afresh, startsAgain, type Word } from './recurrence.ts';
import type { ShipScenario } from './scenario.ts';
import { type EvidenceOf, type Hazard, SENSORS, type ShipEvidence } from './schema.ts';
import { at, FIRST_SIZE, GAUGE, hazardKey, type ShipView, type ShipWorld, workOf } from './state.ts';
import { publicViewOf } from './views.ts';
import { vocabularyOf } from './vocabulary.ts';
import { describeFinding } from './wording.ts';

type Result = EvidenceResult<ShipWorld>;

const REMEDY = { flooding: 'patch', fire: 'hose', smoke: 'inspect' } as const;

export function applyReport(world: ShipWorld, report: EvidenceOf<'report'>): Result {
  const { id, from, text, hazard, compartment, present, hurt, mistaken } = report;
  const reading = readReport(vocabularyOf(world.site), text, { topic: hazard, place: compartment, present });
  if (reading.problem !== null) return { result: 'rejected', reason: reading.problem };
  const claim = { topic: reading.topic as Hazard, place: reading.place, present: reading.present };
  return hear(
    world,
    { ...claim, name: from, kind: 'person', text, reportId: id, ...(hurt !== undefined && { hurt }) },
    mistaken,
  );
}

export function applySensor(
  world: ShipWorld,
  { id, sensor, compartment, alarm, mistaken }: EvidenceOf<'sensor'>,
): Result {
  const key = hazardKey(SENSORS[sensor], compartment);
  const alarmed = alarm && !mistaken && !world.alarmed.includes(key) ? [...world.alarmed, key] : world.alarmed;
  const source = { name: `${sensor} sensor`, kind: 'sensor', text: alarm ? 'Alarm' : 'Reads normal' } as const;
  return hear(
    { ...world, alarmed },
    { ...source, topic: SENSORS[sensor], place: compartment, present: alarm, reportId: id },
    mistaken,
  );
}

/** A team's own eyes, or footage that the agents have already been shown, end a doubt. */
export function applyCheck(world: ShipWorld, { id, hazard, compartment, team }: EvidenceOf<'check'>): Result {
  const doubt = world.doubts.find((one) => one.hazard === hazard && one.compartment === compartment);
  if (!doubt) return { result: 'noted', reason: 'That report is no longer in doubt.' };
  const found = world.struck.includes(hazardKey(hazard, compartment));
  const { events } = mergeReport(
    world.events,
    checkOf({ hazard, compartment, found }, team, id, 60 * world.aboard.minute),
  );
  const next = { ...world, events, doubts: world.doubts.filter((other) => other !== doubt) };
  if (team === null) return { result: 'noted', reason: 'The agents have already seen this footage.', world: next };
  if (found === doubt.believed) return { result: 'noted', reason: 'It found what the plan assumed.', world: next };
  return { result: 'bumped', world: next };
}

function checkOf(
  finding: { hazard: Hazard; compartment: string; found: boolean },
  team: string | null,
  reportId: string,
  atSeconds: number,
): Sighting {
  const { hazard, compartment, found } = finding;
  const text = `${team === null ? 'Shows' : 'Finds'} ${describeFinding(hazard, compartment, found)}.`;
  return {
    topic: hazard,
    place: compartment,
    present: found,
    name: team ?? 'camera',
    kind: 'check',
    text,
    reportId,
    atSeconds,
  };
}

/** Starts a hazard, or makes it worse, and so makes the work on it due again. */
export function strike(world: ShipWorld, hazard: Hazard, compartment: string, size: number): ShipWorld {
  const aboard = copyOf(world.aboard);
  const room = at(aboard.rooms, roomOf(layoutOf(world.site), compartment));
  room[GAUGE[hazard]] = Math.max(room[GAUGE[hazard]], size);
  if (hazard === 'fire') room.heat = 0;
  return reopen(
    { ...world, aboard, struck: [...new Set([...world.struck, hazardKey(hazard, compartment)])] },
    hazard,
    compartment,
  );
}

function reopen(world: ShipWorld, hazard: Hazard, compartment: string): ShipWorld {
  const due = [workOf(REMEDY[hazard], compartment), workOf('inspect', compartment)];
  const finished = world.aboard.finished.filter((work) => !due.includes(work));
  const worked = Object.fromEntries(Object.entries(world.aboard.worked).filter(([work]) => !due.includes(work)));
  return { ...world, aboard: { ...world.aboard, finished, worked } };
}

/** A report bumps the state only if it changes what a forecast would assume, is the first word of a fire, or tells of a hazard that has started again. */
function hear(before: ShipWorld, word: Word, mistaken = false): Result {
  const anew = startsAgain(before, word);
  const world = anew ? afresh(before, word) : before;
  const { events, event, fresh } = mergeReport(
    world.events,
    { ...word, atSeconds: 60 * world.aboard.minute },
    { anew },
  );
  if (!event) return { result: 'noted', reason: 'Nobody has reported what it denies.', world };
  // A sensor that has cried wolf is not believed again, and so a true alarm from it starts nothing either.
  if (!fresh) return { result: 'noted', reason: 'That source has already been counted.', world: { ...world, events } };

  const next = weigh({ ...world, events }, word, event, { mistaken, anew });
  const assumed = (of: ShipWorld): boolean[] =>
    publicViewOf(of).aboard.rooms.map((room) => room[GAUGE[word.topic]] > 0);
  const fireIsNews =
    word.topic === 'fire' && !world.events.some(({ topic, place }) => topic === 'fire' && place === word.place);
  if (anew || fireIsNews || !sameJson(assumed(world), assumed(next))) return { result: 'bumped', world: next };
  return {
    result: 'noted',
    reason: `The report is ${event.state}, and forecasts assume what they did before.`,
    world: next,
  };
}

/** Raises, moves or ends the doubt that a report is about. */
function weigh(
  world: ShipWorld,
  { topic: hazard, place: compartment, present, reportId }: Word,
  { state }: ReportedEvent,
  { mistaken, anew }: { mistaken: boolean; anew: boolean },
): ShipWorld {
  const old = world.doubts.find((doubt) => doubt.hazard === hazard && doubt.compartment === compartment);
  if (!old && !anew && (!present || isExplained(world, hazard, compartment))) return world;

  const key = hazardKey(hazard, compartment);
  const starts = present && !mistaken && !world.struck.includes(key);
  const opened = old
    ? world
    : reopen(
        { ...world, visits: world.visits.filter((visit) => visit.compartment !== compartment) },
        hazard,
        compartment,
      );
  const next = starts ? strike(opened, hazard, compartment, FIRST_SIZE[hazard]) : opened;
  const others = world.doubts.filter((doubt) => doubt !== old);
  if (state === 'corroborated' && next.struck.includes(key)) return { ...next, doubts: others };
  const doubt = { hazard, compartment, reportId: old?.reportId ?? reportId, believed: state !== 'contradicted' };
  return { ...next, doubts: [...others, doubt] };
}

/** Whether what everyone knows already accounts for a report. */
function isExplained({ site, aboard, struck }: ShipWorld, hazard: Hazard, compartment: string): boolean {
  const layout = layoutOf(site);
  const room = roomOf(layout, compartment);
  return (
    struck.includes(hazardKey(hazard, compartment)) ||
    (hazard === 'flooding' && depthOf({ layout }, aboard, room) >= DEPTH.alarm)
  );
}

export const reportDesk: ReportReader<{
  scenario: ShipScenario;
  world: ShipWorld;
  view: ShipView;
  evidence: ShipEvidence;
}> = {
  vocabulary: vocabularyOf,
  evidence: (_scenario, { id, reporter, text, topic, place, present, hurt }) => ({
    id,
    kind: 'report',
    from: reporter,
    text,
    hazard: topic as Hazard,
    compartment: place,
    present,
    ...(hurt !== undefined && { hurt }),
  }),
  events: eventsOn,
};

/** Footage counts from the moment at which it is disclosed, though it enters the world only after the round. */
export function eventsOn({ events, doubts, aboard }: Omit<ShipView, 'facts'>, shared: ShipView): ReportedEvent[] {
  return doubts.reduce((merged, doubt) => {
    const footage = footageOf(shared, doubt);
    return footage ? mergeReport(merged, checkOf(footage, null, doubt.reportId, 60 * aboard.minute)).events : merged;
  }, events);
}
