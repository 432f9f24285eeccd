/** Depth, fire and smoke run from 0 to 1. */
export interface ShipRoomState {
  tonnes: number;
  depth: number;
  fire: number;
  smoke: number;
  leaking: boolean;
  /** Those who have yet to muster. At the muster station, those who have. */
  people: number;
}

/** The ship at one minute. Its lists follow the order of the picture's. */
export interface ShipMoment {
  minute: number;
  rooms: ShipRoomState[];
  doors: ('open' | 'closed' | 'jammed')[];
  ventsClosed: boolean[];
  circuitsOff: boolean[];
  pumps: ('running' | 'no-power' | 'disabled')[];
  teams: { at: string; doing: string | null; inService: boolean }[];
}

export interface ShipPicture {
  decks: string[];
  compartments: {
    id: string;
    name: string;
    deck: number;
    from: number;
    to: number;
    camera: boolean;
    circuit: string | null;
  }[];
  musterStation: string;
  doors: { id: string; between: [string, string]; watertight: boolean }[];
  vents: { id: string; between: [string, string] }[];
  circuits: string[];
  pumps: { id: string; at: string; circuit: string }[];
  teams: string[];
  /** The reports that are still in doubt. */
  doubts: { hazard: 'fire' | 'flooding' | 'smoke'; compartment: string; believed: boolean }[];
  /** The realised ship. */
  now: ShipMoment;
  /** Each later minute under the pictured plan, on the shared view. Empty if that plan cannot be run. */
  forecast: ShipMoment[];
}
