import type { Sighting } from '../kit/reports/events.ts';
import { phrases, plainOf } from '../kit/reports/words.ts';
import { layoutOf, roomOf } from './layout.ts';
import { DEPTH, depthOf, THICK_SMOKE } from './physics.ts';
import type { Hazard } from './schema.ts';
import { at, hazardKey, type ShipWorld } from './state.ts';

/** One source's word on a hazard. */
export type Word = Omit<Sighting, 'atSeconds'> & { topic: Hazard };

const AGAIN = phrases('again|back|more|new|another|fresh|restarted|returned|reopened|worse');
const INFLOW = phrases(
  'leak|leaks|leaking|flooding|breach|breached|hole|holed|ingress|patch|burst',
  'rising|filling|coming|pouring|gushing|rushing|spraying|seeping|taking',
);

/** Whether a report tells of a hazard that was over, or that a check had not found, and so opens a new event. */
export function startsAgain({ site, aboard, events, doubts, struck }: ShipWorld, word: Word): boolean {
  const { topic: hazard, place, kind, name } = word;
  if (!word.present || doubts.some((doubt) => doubt.hazard === hazard && doubt.compartment === place)) return false;
  const { sources = [] } = events.findLast((event) => event.topic === hazard && event.place === place) ?? {};
  if (!struck.includes(hazardKey(hazard, place)))
    return kind === 'person' && sources.some((source) => source.kind === 'check' && !source.present);
  // A sensor that goes on and off all the time has no news.
  const sensor = sources.find((source) => kind === 'sensor' && source.kind === kind && source.name === name);
  if (sensor?.chattering) return false;

  const layout = layoutOf(site);
  const room = roomOf(layout, place);
  const { fire, leak, smoke } = at(aboard.rooms, room);
  // Water and thin smoke stay after their cause has gone, and a report of those alone is no news.
  const says = (pattern: RegExp): boolean => kind === 'person' && pattern.test(plainOf(word.text));
  if (hazard === 'fire') return fire === 0;
  if (hazard === 'smoke') return smoke === 0 || (smoke < THICK_SMOKE && says(AGAIN));
  return leak === 0 && (depthOf({ layout }, aboard, room) < DEPTH.alarm || says(AGAIN) || says(INFLOW));
}

/** Forgets that the hazard was there before, so that checks and sensors tell of this one alone. */
export function afresh(world: ShipWorld, { topic, place, kind }: Word): ShipWorld {
  const others = (keys: string[]): string[] => keys.filter((key) => key !== hazardKey(topic, place));
  // A bilge sensor that stands in the old water would bear out any report.
  const rearms = kind === 'person' && topic === 'fire';
  return { ...world, struck: others(world.struck), alarmed: rearms ? others(world.alarmed) : world.alarmed };
}
