import { type Object3D, Vector3 } from 'three';
import type { Spot, WildfirePicture } from '../../../../api/types.ts';
import type { Palette } from './palette.ts';

/** What the view is asked to show. */
export interface Showing {
  picture: WildfirePicture;
  /** The cells that the forecast of the last plan had burning by now. Null until a plan has had time to be wrong. */
  expected: WildfirePicture['fire'] | null;
  /** The unit whose route stands out. */
  unit: string | null;
}

/** One part of the scene. It is built once, and changes its own objects in place. */
export interface Layer {
  root: Object3D;
  show(showing: Showing, palette: Palette, nowMs: number): void;
  /** Moves what moves between two showings. */
  animate?(nowMs: number): void;
}

/** One unit of the scene is one cell. The middle of the map is the origin, and north is towards -z. */
export class Grid {
  readonly width: number;
  readonly height: number;
  /** The size of a symbol, such as a bus, so that it can be seen on a map of any size. */
  readonly symbol: number;

  constructor({ width, height }: WildfirePicture) {
    this.width = width;
    this.height = height;
    this.symbol = Math.max(width, height) / 34;
  }

  point({ x, y }: Spot, above = 0): Vector3 {
    return new Vector3(x + 0.5 - this.width / 2, above, y + 0.5 - this.height / 2);
  }

  cell(x: number, y: number): number {
    return y * this.width + x;
  }
}

export function spotOf({ places }: WildfirePicture, id: string): Spot {
  return places.find((place) => place.id === id)?.at ?? { x: 0, y: 0 };
}

/** A number from 0 to 1 that is always the same for the same arguments, so that no tree moves between two frames. */
export function scatter(cell: number, purpose: number): number {
  const wave = Math.sin(cell * 12.9898 + purpose * 78.233) * 43_758.5453;
  return wave - Math.floor(wave);
}
