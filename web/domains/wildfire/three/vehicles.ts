import {
  BoxGeometry,
  CapsuleGeometry,
  CurvePath,
  Group,
  LineCurve3,
  Mesh,
  MeshLambertMaterial,
  type Vector3,
} from 'three';
import type { PicturedUnit, WildfirePicture } from '../../../../api/types.ts';
import { Label } from './label.ts';
import { type Grid, type Layer, type Showing, spotOf } from './layer.ts';
import type { Palette } from './palette.ts';

/** A drive takes as long as the wait for the last minute did, so that a running clock looks like steady driving. */
const DRIVE_MS = { least: 250, most: 3_000 };
/** Over a longer jump in time, or one backwards, the way that it took is not known. */
const MINUTES_DRIVEN = 10;

/** Length, height and width, then the middle along its length and its height, and whether it is glass. */
type Block = readonly [number, number, number, number, number, glass?: true];

const BODIES: Record<PicturedUnit['kind'], Block[]> = {
  bus: [
    [1.5, 0.62, 0.6, 0, 0.43],
    [1.4, 0.2, 0.62, 0.06, 0.54, true],
  ],
  shared: [
    [1.25, 0.32, 0.6, 0, 0.28],
    [0.5, 0.34, 0.58, 0.26, 0.6],
    [0.42, 0.18, 0.6, 0.32, 0.6, true],
  ],
  crew: [],
};

interface Vehicle {
  body: Group;
  paint: MeshLambertMaterial;
  label: Label;
  goal: Vector3;
  drive: { path: CurvePath<Vector3>; startMs: number; takesMs: number } | null;
}

/** Buses, trucks and crews, which drive along the roads from where they were last shown. */
export class Vehicles implements Layer {
  readonly root = new Group();
  readonly #grid: Grid;
  readonly #vehicles = new Map<string, Vehicle>();
  readonly #glass = new MeshLambertMaterial({ color: 0x1c2430 });
  #last: { picture: WildfirePicture; sinceMs: number } | undefined;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  show({ picture, unit: picked }: Showing, palette: Palette, nowMs: number): void {
    const last = this.#last ?? { picture, sinceMs: nowMs };
    const minutes = picture.minute - last.picture.minute;
    const takesMs = Math.min(DRIVE_MS.most, Math.max(DRIVE_MS.least, nowMs - last.sinceMs));
    for (const [index, unit] of picture.units.entries()) {
      const vehicle = this.#vehicles.get(unit.id) ?? this.#build(unit);
      vehicle.paint.color.copy(unit.inService ? palette.series(index) : palette['text-muted']);
      const detail = !unit.inService ? 'out of service' : unit.aboard > 0 ? `${unit.aboard} aboard` : '';
      vehicle.label.say(unit.name, detail);
      vehicle.label.visible = picked === null ? !unit.inService : picked === unit.id;

      const goal = this.#parked(picture, unit);
      if (goal.equals(vehicle.goal)) continue;
      vehicle.goal = goal;
      vehicle.drive = null;
      if (minutes <= 0 || minutes > MINUTES_DRIVEN) {
        vehicle.body.position.copy(goal);
        continue;
      }
      const passed = last.picture.units[index]?.route.filter(({ minute }) => minute < picture.minute) ?? [];
      const stops = [
        vehicle.body.position.clone(),
        ...passed.map(({ to }) => this.#grid.point(spotOf(picture, to))),
        goal,
      ];
      const path = new CurvePath<Vector3>();
      for (const [leg, to] of stops.slice(1).entries()) path.add(new LineCurve3(stops[leg], to));
      vehicle.drive = { path, startMs: nowMs, takesMs };
    }
    for (const unit of picture.units) this.#face(picture, unit);
    this.#last = { picture, sinceMs: minutes === 0 ? last.sinceMs : nowMs };
  }

  animate(nowMs: number): void {
    for (const vehicle of this.#vehicles.values()) {
      const { drive, body, goal } = vehicle;
      if (!drive) continue;
      const share = Math.max(0, (nowMs - drive.startMs) / drive.takesMs);
      const next = share < 1 ? drive.path.getPoint(share) : goal;
      if (share < 1) headFor(body, next);
      else vehicle.drive = null;
      body.position.copy(next);
    }
  }

  /** Units that are at one spot stand side by side. */
  #parked({ units }: WildfirePicture, unit: PicturedUnit): Vector3 {
    const together = units.filter(({ at }) => at.x === unit.at.x && at.y === unit.at.y);
    const spot = this.#grid.point(unit.at);
    const place = together.indexOf(unit);
    spot.x += (place - (together.length - 1) / 2) * 0.95 * this.#grid.symbol;
    spot.z += (place % 2) * 0.7 * this.#grid.symbol;
    return spot;
  }

  #face(picture: WildfirePicture, { id, route: [next] }: PicturedUnit): void {
    const vehicle = this.#vehicles.get(id);
    if (vehicle && next && !vehicle.drive) headFor(vehicle.body, this.#grid.point(spotOf(picture, next.to)));
  }

  #build({ id, kind }: PicturedUnit): Vehicle {
    const paint = new MeshLambertMaterial();
    const body = new Group();
    for (const [length, height, width, along, up, glass] of BODIES[kind]) {
      body.add(new Mesh(new BoxGeometry(length, height, width).translate(along, up, 0), glass ? this.#glass : paint));
    }
    for (const [along, aside] of kind === 'crew' ? CREW : []) {
      body.add(new Mesh(new CapsuleGeometry(0.17, 0.5, 3, 8).translate(along, 0.45, aside), paint));
    }
    const label = new Label('unit');
    label.center.set(0.5, 1);
    label.position.y = 1.3;
    body.add(label).scale.setScalar(this.#grid.symbol);
    this.root.add(body);
    const vehicle = { body, paint, label, goal: body.position.clone().setY(Number.NaN), drive: null };
    this.#vehicles.set(id, vehicle);
    return vehicle;
  }
}

const CREW = [
  [0.26, 0],
  [-0.16, 0.24],
  [-0.16, -0.24],
] as const;

function headFor({ position, rotation }: Group, to: Vector3): void {
  if (position.distanceTo(to) > 1e-4) rotation.y = Math.atan2(position.z - to.z, to.x - position.x);
}
