import { BoxGeometry, Group, MeshBasicMaterial, MeshLambertMaterial, type Vector3 } from 'three';
import type { PicturedRoad } from '../../../../api/types.ts';
import { beside } from '../geometry.ts';
import { Copies, stretch } from './copies.ts';
import { Label } from './label.ts';
import { type Grid, type Layer, type Showing, spotOf } from './layer.ts';
import type { Palette } from './palette.ts';

const ROAD_WIDTH = 0.44;

/** The roads with their barriers, the routes that the units will take, and the fire lines. */
export class Roads implements Layer {
  readonly root = new Group();
  readonly #grid: Grid;
  readonly #bar = new BoxGeometry().translate(0, 0.5, 0);
  readonly #surfaces = new Copies(this.#bar, new MeshLambertMaterial());
  readonly #barriers = new Copies(this.#bar, new MeshLambertMaterial(), { shadows: true });
  readonly #routes = new Copies(this.#bar, new MeshBasicMaterial());
  readonly #lines = new Copies(this.#bar, new MeshLambertMaterial());
  readonly #labels = new Group();

  constructor(grid: Grid) {
    this.#grid = grid;
    this.root.add(this.#surfaces, this.#barriers, this.#routes, this.#lines, this.#labels);
  }

  show({ picture, unit: picked }: Showing, palette: Palette): void {
    const { roads, units, lines } = picture;
    const { symbol } = this.#grid;
    const endsOf = ({ from, to }: PicturedRoad, aside = 0): [Vector3, Vector3] => {
      const [a, b] = beside([spotOf(picture, from), spotOf(picture, to)], aside);
      return [this.#grid.point(a), this.#grid.point(b)];
    };
    const colours = { open: palette.tarmac, closed: palette.bad, blocked: palette.warn };
    this.#surfaces.set(roads, (road, pose) => {
      stretch(pose, ...endsOf(road), ROAD_WIDTH * symbol, (road.state === 'open' ? 0.06 : 0.04) * symbol);
      return colours[road.state];
    });

    const shut = roads.filter(({ state }) => state !== 'open');
    this.#barriers.set(shut, (road, pose) => {
      stretch(pose, ...endsOf(road), 1.3 * symbol, 0.55 * symbol);
      pose.scale.x = 0.2 * symbol;
      return colours[road.state];
    });
    this.#labels.clear();
    for (const road of shut) {
      const label = new Label(road.state);
      label.say(`${road.name}: ${road.state}`);
      label.center.set(0.35, -0.5);
      label.position.lerpVectors(...endsOf(road), 0.5);
      this.#labels.add(label);
    }

    const lanes = roads.flatMap((road) => {
      const users = units.filter(({ id, route }) => (picked ?? id) === id && route.some((leg) => leg.road === road.id));
      const width = Math.min(picked ? 0.3 : 0.12, (0.8 * ROAD_WIDTH) / users.length) * symbol;
      return users.map((unit, lane) => ({ road, unit, width, aside: width * (lane - (users.length - 1) / 2) }));
    });
    this.#routes.set(lanes, ({ road, unit, width, aside }, pose) => {
      stretch(pose, ...endsOf(road, aside), width, (0.08 + 0.004 * units.indexOf(unit)) * symbol);
      return palette.series(units.indexOf(unit));
    });

    const pegs = lines.flatMap(({ cells, cut, forecastCut }) =>
      cells.map((spot, index) => ({ spot, isCut: index < cut, isPlanned: index < forecastCut })),
    );
    this.#lines.set(pegs, ({ spot, isCut, isPlanned }, pose) => {
      pose.position.copy(this.#grid.point(spot));
      if (isCut) pose.scale.set(0.8, 0.16, 0.8);
      else pose.scale.set(0.24, isPlanned ? 0.4 : 0.12, 0.24);
      return isCut ? palette.text : palette[isPlanned ? 'accent' : 'text-muted'];
    });
  }
}
