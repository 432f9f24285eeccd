// The console imports this file, so it has types only.

/** A cell: its column from the west, and its row from the north. */
export type Spot = { x: number; y: number };

export interface PicturedPlace {
  id: string;
  name: string;
  kind: 'community' | 'shelter' | 'junction' | 'line';
  at: Spot;
  /** Those who really wait in a community or are in a shelter. Otherwise 0. */
  people: number;
  /** What a shelter can really take. Otherwise null. */
  places: number | null;
}

export interface PicturedRoad {
  id: string;
  name: string;
  /** The ids of places. A road is a straight line between them. */
  from: string;
  to: string;
  minutes: number;
  /** `blocked` is listed as open, but an observation says otherwise. */
  state: 'open' | 'closed' | 'blocked';
}

export interface PicturedLine {
  /** The id of the place at which it starts. */
  id: string;
  cells: Spot[];
  /** How many of its cells are cut now, and how many the forecast has cut by the end. */
  cut: number;
  forecastCut: number;
}

export interface PicturedUnit {
  id: string;
  name: string;
  kind: 'bus' | 'shared' | 'crew';
  /** Part of the way along a road, this is not a whole cell. */
  at: Spot;
  inService: boolean;
  aboard: number;
  /** The roads that it has yet to finish in the forecast, in order, each with the place and minute at its end. */
  route: { road: string; to: string; minute: number }[];
}

export interface WildfirePicture {
  minute: number;
  endMinute: number;
  width: number;
  height: number;
  /** A string a row: "," grass, "*" brush, "T" timber, "." bare ground, "~" water. */
  fuel: string[];
  /** `[x, y, minute]` for each cell that has caught fire. */
  fire: [number, number, number][];
  /** The same for the cells that the forecast adds by the end. */
  forecastFire: [number, number, number][];
  wind: { from: string; kph: number };
  places: PicturedPlace[];
  roads: PicturedRoad[];
  lines: PicturedLine[];
  units: PicturedUnit[];
}
