import {
  BoxGeometry,
  Color,
  ConeGeometry,
  DataTexture,
  Group,
  IcosahedronGeometry,
  LinearFilter,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  SRGBColorSpace,
} from 'three';
import type { WildfirePicture } from '../../../../api/types.ts';
import { ALIGHT_MINUTES } from '../geometry.ts';
import { Copies } from './copies.ts';
import { type Grid, type Layer, type Showing, scatter, spotOf } from './layer.ts';
import type { Palette } from './palette.ts';

const COVER = { ',': 'meadow', '*': 'scrub', T: 'forest', '.': 'rock', '~': 'lake' } as const;
/** Each way, for a cell. More than one keeps the edges of a cell fairly sharp. */
const TEXELS = 3;
/** A large map has a plant on only some of its cells. */
const MOST_PLANTS = 4_000;

interface Plant {
  cell: number;
  x: number;
  y: number;
  size: number;
}

/** The ground and what grows on it, coloured by what has burned and what is forecast to. The simulator's ground is flat. */
export class Land implements Layer {
  readonly root = new Group();
  readonly #grid: Grid;
  readonly #texels: Uint8Array;
  readonly #texture: DataTexture;
  readonly #soil = new MeshLambertMaterial();
  readonly #trees: Copies;
  readonly #bushes: Copies;
  readonly #plants: Record<'T' | '*', Plant[]>;

  constructor(grid: Grid, picture: WildfirePicture) {
    const { width, height, symbol } = grid;
    this.#grid = grid;
    this.#texels = new Uint8Array(4 * width * height * TEXELS ** 2);
    this.#texture = new DataTexture(this.#texels, width * TEXELS, height * TEXELS);
    Object.assign(this.#texture, { colorSpace: SRGBColorSpace, magFilter: LinearFilter, minFilter: LinearFilter });
    const surface = new PlaneGeometry(width, height).rotateX(-Math.PI / 2);
    const ground = new Mesh(surface, new MeshLambertMaterial({ map: this.#texture }));
    ground.receiveShadow = true;
    const slab = new Mesh(new BoxGeometry(width, symbol, height).translate(0, -0.52 * symbol, 0), this.#soil);
    const foliage = new MeshLambertMaterial({ flatShading: true });
    this.#trees = new Copies(new ConeGeometry(0.34, 1.1, 6).translate(0, 0.55, 0), foliage, { shadows: true });
    this.#bushes = new Copies(new IcosahedronGeometry(0.2).translate(0, 0.08, 0), foliage, { shadows: true });
    this.#plants = { T: plantsOn(grid, picture, 'T'), '*': plantsOn(grid, picture, '*') };
    this.root.add(ground, slab, this.#trees, this.#bushes);
  }

  show({ picture }: Showing, palette: Palette): void {
    const { fire, forecastFire, minute, endMinute, fuel } = picture;
    const grid = this.#grid;
    const litAt = new Map(fire.map(([x, y, at]) => [grid.cell(x, y), at]));
    // As on the map, the colour is deepest where the fire is expected soonest.
    const threat = new Map(
      forecastFire.map(([x, y, at]) => [grid.cell(x, y), 0.62 - (0.45 * (at - minute)) / (endMinute - minute || 1)]),
    );
    const colour = new Color();
    const shade = (base: Color, cell: number, threatened = 1): Color => {
      const lit = litAt.get(cell);
      if (lit === undefined) colour.copy(base).lerp(palette.threat, threatened * (threat.get(cell) ?? 0));
      else colour.copy(palette.ash).lerp(palette.ember, Math.max(0, 1 - (minute - lit) / ALIGHT_MINUTES));
      return colour.multiplyScalar(0.95 + 0.1 * scatter(cell, 1));
    };
    for (const [y, row] of fuel.entries()) {
      for (const [x, mark] of [...row].entries()) {
        this.#paint(x, y, shade(palette[COVER[mark as keyof typeof COVER] ?? 'rock'], grid.cell(x, y)));
      }
    }
    this.#texture.needsUpdate = true;
    this.#soil.color.copy(palette.soil);

    const kinds = [
      [this.#trees, this.#plants.T, palette.needles],
      [this.#bushes, this.#plants['*'], palette.leaves],
    ] as const;
    for (const [copies, plants, green] of kinds) {
      copies.set(plants, (plant, pose) => {
        const girth = litAt.has(plant.cell) ? 0.25 : 1;
        pose.position.copy(grid.point(plant));
        pose.rotation.y = 7 * plant.size;
        pose.scale.set(girth, girth < 1 ? 0.6 : 1, girth).multiplyScalar(plant.size);
        return shade(green, plant.cell, 0.35).multiplyScalar(girth < 1 ? 0.4 : 0.85 + 0.3 * scatter(plant.cell, 6));
      });
    }
  }

  #paint(x: number, y: number, colour: Color): void {
    const { width, height } = this.#grid;
    const hex = colour.getHex();
    const texel = [hex >> 16, (hex >> 8) & 255, hex & 255, 255];
    // A texture's rows run from the south.
    const corner = ((height - 1 - y) * width * TEXELS + x) * TEXELS;
    for (let down = 0; down < TEXELS; down++) {
      for (let across = 0; across < TEXELS; across++) {
        this.#texels.set(texel, 4 * (corner + down * width * TEXELS + across));
      }
    }
  }
}

/** None stands on a road, a fire line or a place. */
function plantsOn(grid: Grid, picture: WildfirePicture, mark: string): Plant[] {
  const clear = new Set<number>();
  const clearAround = (x: number, y: number, reach: number): void => {
    for (let row = Math.round(y - reach); row <= Math.round(y + reach); row++) {
      for (let column = Math.round(x - reach); column <= Math.round(x + reach); column++) {
        if (column >= 0 && column < grid.width) clear.add(grid.cell(column, row));
      }
    }
  };
  for (const { at } of picture.places) clearAround(at.x, at.y, 1.4 * grid.symbol);
  for (const { x, y } of picture.lines.flatMap(({ cells }) => cells)) clearAround(x, y, 0);
  for (const { from, to } of picture.roads) {
    const [a, b] = [spotOf(picture, from), spotOf(picture, to)];
    const steps = Math.ceil(2 * Math.hypot(b.x - a.x, b.y - a.y)) || 1;
    for (let step = 0; step <= steps; step++) {
      clearAround(a.x + ((b.x - a.x) * step) / steps, a.y + ((b.y - a.y) * step) / steps, 0.3 * grid.symbol);
    }
  }
  const share = Math.min(0.85, MOST_PLANTS / (grid.width * grid.height));
  return picture.fuel.flatMap((row, y) =>
    [...row].flatMap((cover, x) => {
      const cell = grid.cell(x, y);
      if (cover !== mark || clear.has(cell) || scatter(cell, 2) > share) return [];
      const size = (0.75 + 0.55 * scatter(cell, 5)) * Math.sqrt(0.85 / share);
      return { cell, x: x + 0.5 * (scatter(cell, 3) - 0.5), y: y + 0.5 * (scatter(cell, 4) - 0.5), size };
    }),
  );
}
