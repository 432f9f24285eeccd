import {
  BoxGeometry,
  Color,
  ConeGeometry,
  Group,
  IcosahedronGeometry,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
} from 'three';
import type { WildfirePicture } from '../../../../api/types.ts';
import { ALIGHT_MINUTES, COMPASS } from '../geometry.ts';
import { Copies, stretch } from './copies.ts';
import { type Grid, type Layer, type Showing, scatter } from './layer.ts';
import type { Palette } from './palette.ts';

const MOST_PUFFS = 90;
const PUFF_MS = 7_000;
const FLARE_MS = 700;

interface Flame {
  cell: number;
  at: Vector3;
  /** From 1, when it has just caught, down to 0. */
  vigour: number;
  /** When this view first showed it, so that it grows and does not pop up. */
  shownMs: number;
}

/** The flames and their smoke, and a fence around each forecast. */
export class Fire implements Layer {
  readonly root = new Group();
  readonly #grid: Grid;
  readonly #tongues = new Copies(new ConeGeometry(0.36, 1, 5).translate(0, 0.5, 0), new MeshBasicMaterial());
  readonly #smoke = new Copies(
    new IcosahedronGeometry(0.5, 1),
    new MeshLambertMaterial({ transparent: true, opacity: 0.2, depthWrite: false }),
  );
  readonly #ahead = fence(0.75);
  readonly #expected = fence(0.9);
  readonly #downwind = new Vector3();
  #flames: Flame[] = [];
  #palette: Palette | undefined;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.root.add(this.#tongues, this.#smoke, this.#ahead, this.#expected);
  }

  show({ picture, expected }: Showing, palette: Palette, nowMs: number): void {
    const { fire, forecastFire, minute, wind } = picture;
    const grid = this.#grid;
    const shown = new Map(this.#flames.map(({ cell, shownMs }) => [cell, shownMs]));
    this.#flames = fire.flatMap(([x, y, litAt]) => {
      const [cell, vigour] = [grid.cell(x, y), 1 - (minute - litAt) / ALIGHT_MINUTES];
      const at = grid.point({ x: x + 0.3 * (scatter(cell, 7) - 0.5), y: y + 0.3 * (scatter(cell, 8) - 0.5) });
      return vigour > 0 ? { cell, at, vigour, shownMs: shown.get(cell) ?? nowMs } : [];
    });
    const bearing = (COMPASS.indexOf(wind.from) * Math.PI) / 4;
    this.#downwind.set(-Math.sin(bearing), 0, Math.cos(bearing)).multiplyScalar(Math.min(wind.kph, 60) / 40);
    this.#palette = palette;
    this.#surround(this.#ahead, forecastFire.length > 0 ? [...fire, ...forecastFire] : [], palette.forecast, 0.2);
    this.#surround(this.#expected, expected ?? [], palette.accent, 0.36);
  }

  animate(nowMs: number): void {
    const palette = this.#palette;
    if (!palette) return;
    const colour = new Color();
    const tongues = this.#flames.flatMap((flame) => [0, 1].map((tongue) => ({ ...flame, tongue })));
    this.#tongues.set(tongues, ({ cell, at, vigour, shownMs, tongue }, pose) => {
      const flicker = 1 + 0.16 * Math.sin(nowMs / (110 + 90 * scatter(cell, tongue)) + cell);
      const grown = Math.min(1, (nowMs - shownMs) / FLARE_MS);
      const size = grown * (0.35 + 0.75 * vigour) * (tongue === 0 ? 1 : 0.62);
      const turn = 2 * Math.PI * scatter(cell, 9);
      pose.position.set(at.x + 0.26 * tongue * Math.cos(turn), 0, at.z + 0.26 * tongue * Math.sin(turn));
      pose.rotation.set(0.25 * this.#downwind.z, 0, -0.25 * this.#downwind.x);
      pose.scale.set(size, size * flicker * (1.3 + 0.7 * scatter(cell, 10)), size);
      return colour.copy(palette.alight).lerp(palette.flame, tongue === 0 ? 0.35 * vigour * scatter(cell, 11) : 0.85);
    });
    const share = Math.min(1, MOST_PUFFS / this.#flames.length);
    const smoking = this.#flames.filter(({ cell }) => scatter(cell, 12) <= share);
    const { symbol } = this.#grid;
    this.#smoke.set(smoking, ({ cell, at }, pose) => {
      const age = (nowMs / PUFF_MS + scatter(cell, 13)) % 1;
      pose.position.copy(at).addScaledVector(this.#downwind, 7 * symbol * age ** 1.4);
      pose.position.y = 1.3 + 3.6 * symbol * age;
      pose.scale.setScalar(1.7 * symbol * Math.sin(Math.PI * age ** 1.5));
      return palette.smoke;
    });
  }

  /** Along every side of these cells that has none of them beyond it. */
  #surround(copies: Copies, cells: WildfirePicture['fire'], colour: Color, height: number): void {
    const inside = new Set(cells.map(([x, y]) => `${x} ${y}`));
    const sides = cells.flatMap(([x, y]) =>
      NEIGHBOURS.flatMap(([east, south]) => (inside.has(`${x + east} ${y + south}`) ? [] : { x, y, east, south })),
    );
    const grid = this.#grid;
    copies.set(sides, ({ x, y, east, south }, pose) => {
      const end = (way: number): Vector3 =>
        grid.point({ x: x + (east + way * south) / 2, y: y + (south + way * east) / 2 });
      stretch(pose, end(-1.1), end(1.1), 0.07 * grid.symbol, height * grid.symbol);
      return colour;
    });
  }
}

const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

function fence(opacity: number): Copies {
  return new Copies(new BoxGeometry().translate(0, 0.5, 0), new MeshBasicMaterial({ transparent: true, opacity }));
}
