import type { Observation } from '../../protocol/domain.ts';
import type { AlertInForce } from '../kit/alerts.ts';
import type { Place } from '../kit/geometry.ts';
import type { ReportedEvent } from '../kit/reports/events.ts';
import type { Task } from '../kit/tasks.ts';
import type { Figures, Site } from './scenario.ts';
import type { ControlAction, Fact, Hazard, JobAction, Plan, StatedFact } from './schema.ts';

/** One compartment. Water is in kilograms; fire and smoke run from 0 to `FULL`. */
export interface Room {
  water: number;
  /** Kilograms a minute, as far as is public. */
  leak: number;
  fire: number;
  smoke: number;
  /** Taken in from fires next door, or `DOUSED`. */
  heat: number;
  people: number;
  everFlooded: boolean;
}

export const FULL = 1_000;
export const TONNE = 1_000;
/** The heat of a compartment whose fire has been put out. It does not catch from next door again. */
export const DOUSED = -1;

/** What is assumed of a hazard that has only been reported, and how large a newly reported one really is. */
export const FIRST_SIZE = { flooding: 6 * TONNE, fire: 250, smoke: 350 } as const;
export const GAUGE = { flooding: 'leak', fire: 'fire', smoke: 'smoke' } as const;

/** All that the simulator moves. Lists follow the order of the site's. */
export interface Aboard {
  minute: number;
  rooms: Room[];
  doorsClosed: boolean[];
  ventsClosed: boolean[];
  circuitsOff: boolean[];
  /** The compartment that each team is in. */
  teams: number[];
  /** Minutes spent so far, by the name of the work. */
  worked: Record<string, number>;
  /** The work that is done, and has not been undone by new damage. */
  finished: string[];
  /** Running totals. Water is in kilograms, and fire damage in thousandths. */
  totals: Pick<Figures, 'peakWater' | 'ingress' | 'fireDamage' | 'smoke' | 'teamRisk' | 'exposure' | 'blackout'>;
}

/** One job of a team, or with no team one control. */
export interface Order {
  action: JobAction | ControlAction;
  target: string;
  team: string | null;
  /** The name of the work that a control waits for. */
  awaits: string | null;
}

export interface ShipTask extends Task, Order {}

/** A report that no reading has settled. Forecasts take it as true unless it is contradicted. */
export interface Doubt {
  hazard: Hazard;
  compartment: string;
  /** The report that last raised it. */
  reportId: string;
  believed: boolean;
}

export interface ShipView {
  /** First, so that an abridged view keeps them. */
  events: ReportedEvent[];
  doubts: Doubt[];
  tasks: ShipTask[];
  site: Site;
  /** With what is believed in place of the truth, wherever there is a doubt. */
  aboard: Aboard;
  outOfService: string[];
  alerts?: AlertInForce[];
  facts: Fact[];
}

export interface ShipWorld extends Omit<ShipView, 'facts'> {
  observations: Observation<StatedFact>[];
  observationIds: string[];
  /** Each hazard that has really been in a compartment, as `hazard:compartment`. */
  struck: string[];
  /** The sensors that have gone off, in the same form. */
  alarmed: string[];
  /** The teams that have been in a compartment since a doubt was raised there. */
  visits: { compartment: string; team: string }[];
  /** The tasks that turned out impossible, and have not yet been reported as blocked. */
  snags: { task: string; note: string }[];
  /** How many pieces of its own news the world has taken in, which keeps their ids apart. */
  newsCount: number;
  position?: Place;
  realisedSeed: number;
  committed: Plan | null;
}

export function hazardKey(hazard: Hazard, compartment: string): string {
  return `${hazard}:${compartment}`;
}

/** Hose and extinguisher do the same work. */
export function workOf(action: Order['action'], target: string): string {
  return `${action === 'hose' || action === 'smother' ? 'fight' : action}:${target}`;
}

/** For an index that the layout has vouched for. */
export function at<Item>(items: readonly Item[], index: number): Item {
  return items[index] as Item;
}

/** The same for the simulator's inner loops, which run far quicker through a function that sees one kind of list. */
export function roomAt(rooms: readonly Room[], index: number): Room {
  return rooms[index] as Room;
}
