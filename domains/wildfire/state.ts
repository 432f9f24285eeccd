import type { Observation } from '../../protocol/domain.ts';
import type { AlertInForce } from '../kit/alerts.ts';
import type { Site, WildfireScenario } from './scenario.ts';
import type { Fact, Ignition, Plan, Trip, Wind } from './schema.ts';

/** A vehicle or a crew. */
export interface Unit {
  id: string;
  /** Where it is, or the end of the road that it is on. */
  at: string;
  /** The minute at which it finishes what it is doing. */
  readyAt: number;
  trips: Trip[];
  /** The roads left of the first trip once that is under way. Otherwise null. */
  route: string[] | null;
  inService: boolean;
  /** Evacuees. */
  aboard: number;
  drivenMinutes: number;
  /** Of a crew: it stays to cut the line where it is, or it is in a vehicle. */
  duty: 'cutting' | 'riding' | null;
}

export interface Drive {
  unit: string;
  road: string;
  to: string;
  start: number;
  end: number;
  evacuees: number;
  withCrew: boolean;
}

/** One cell of a line. It has no fuel from `end` on. */
export interface Cut {
  line: string;
  cell: number;
  start: number;
  end: number;
}

export interface Transfer {
  place: string;
  minute: number;
  people: number;
}

/** The units, and all that they have done or begun since minute 0. */
export interface Field {
  units: Unit[];
  drives: Drive[];
  cuts: Cut[];
  pickups: Transfer[];
  arrivals: Transfer[];
}

/** Both go by cell. */
export interface Fire<Cells extends ArrayLike<number> = number[]> {
  /** The minute at which it caught fire, or `UNLIT`. */
  litAt: Cells;
  heat: Cells;
}

/** Later than any incident lasts. */
export const UNLIT = 999;

export interface WildfireView {
  site: Site;
  minute: number;
  wind: Wind;
  closedRoads: string[];
  /** Agents and advisories read these. The simulator does not. */
  alerts?: AlertInForce[];
  fire: Fire;
  field: Field;
  /** Seeds the draws that every forecast shares. */
  forecastSeed: number;
  /** What this view knows beyond the rest, which is public. */
  facts: Fact[];
}

export interface WildfireWorld {
  known: WildfireView;
  observations: Observation<Fact>[];
  /** Those of lapsed observations too, since an id may never name a second fact. */
  observationIds: string[];
  /** Where the map lies on Earth. */
  bounds?: NonNullable<WildfireScenario['bounds']>;
  /** Fires that were reported for a later minute. */
  coming?: Ignition[];
  realisedSeed: number;
  /** The latest plan to take effect. */
  committed: Plan | null;
}

export function peopleMoved(transfers: Transfer[], place: string): number {
  let people = 0;
  for (const transfer of transfers) if (transfer.place === place) people += transfer.people;
  return people;
}
