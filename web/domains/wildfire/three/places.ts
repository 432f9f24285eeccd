import { BoxGeometry, type Color, ConeGeometry, CylinderGeometry, Group, MeshLambertMaterial, Vector3 } from 'three';
import type { PicturedPlace } from '../../../../api/types.ts';
import { tally } from '../marks.tsx';
import { Copies } from './copies.ts';
import { Label } from './label.ts';
import type { Grid, Layer, Showing } from './layer.ts';
import type { Palette } from './palette.ts';

/** East and south of a place, in symbols, with a turn and a size. The middle is left for the roads. */
type Plot = readonly [east: number, south: number, turn: number, size: number];

const HOUSES: Plot[] = [
  [-1, -0.7, 0.3, 1],
  [0.1, -1.1, -0.2, 1.2],
  [1.1, -0.6, 0.9, 0.9],
];
const HALL: Plot[] = [[0, -1.1, 0, 1]];

/** Houses for each community and a hall for each shelter, with how many people are there. */
export class Places implements Layer {
  readonly root = new Group();
  readonly #grid: Grid;
  readonly #walls: Copies;
  readonly #roofs: Copies;
  readonly #halls: Copies;
  readonly #vaults: Copies;
  readonly #labels = new Map<string, Label>();

  constructor(grid: Grid) {
    const material = new MeshLambertMaterial({ flatShading: true });
    const roof = new ConeGeometry(0.6, 0.42, 4).rotateY(Math.PI / 4).translate(0, 0.71, 0);
    const vault = new CylinderGeometry(0.55, 0.55, 2.1, 10, 1, false, 0, Math.PI)
      .rotateZ(Math.PI / 2)
      .scale(1, 0.6, 1)
      .translate(0, 0.55, 0);
    this.#grid = grid;
    this.#walls = new Copies(new BoxGeometry(0.68, 0.5, 0.68).translate(0, 0.25, 0), material, { shadows: true });
    this.#roofs = new Copies(roof, material, { shadows: true });
    this.#halls = new Copies(new BoxGeometry(2, 0.55, 1).translate(0, 0.275, 0), material, { shadows: true });
    this.#vaults = new Copies(vault, material, { shadows: true });
    const north = new Label('north');
    north.say('North');
    north.position.set(0, 0.8 * grid.symbol, -grid.height / 2 - 1.2 * grid.symbol);
    this.root.add(this.#walls, this.#roofs, this.#halls, this.#vaults, north);
  }

  show({ picture: { places } }: Showing, palette: Palette): void {
    const communities = places.filter(({ kind }) => kind === 'community');
    const shelters = places.filter(({ kind }) => kind === 'shelter');
    this.#build(this.#walls, communities, HOUSES, palette.wall);
    this.#build(this.#roofs, communities, HOUSES, palette.roof);
    this.#build(this.#halls, shelters, HALL, palette.wall);
    this.#build(this.#vaults, shelters, HALL, palette.good);
    for (const place of [...communities, ...shelters]) {
      const label = this.#labels.get(place.id) ?? new Label(place.kind);
      this.#labels.set(place.id, label);
      if (!label.parent) this.root.add(label);
      label.center.set(0.5, 0);
      label.position.copy(this.#grid.point(place.at)).z += 0.9 * this.#grid.symbol;
      label.say(place.name, tally(place));
    }
  }

  #build(copies: Copies, places: PicturedPlace[], plots: Plot[], colour: Color): void {
    const { symbol } = this.#grid;
    const buildings = places.flatMap(({ at }) => plots.map((plot) => ({ at, plot })));
    copies.set(buildings, ({ at, plot: [east, south, turn, size] }, pose) => {
      pose.position.copy(this.#grid.point(at)).addScaledVector(new Vector3(east, 0, south), symbol);
      pose.rotation.y = turn;
      pose.scale.setScalar(size * symbol);
      return colour;
    });
  }
}
