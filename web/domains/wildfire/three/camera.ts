import { PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Grid } from './layer.ts';

const FROM_THE_SOUTH = new Vector3(0.07, 0.74, 0.66).normalize();
/** How much of the frame the map fills at first. */
const FILL = 0.96;

/** The eye, which only the viewer moves. */
export class Camera extends PerspectiveCamera {
  readonly #grid: Grid;
  readonly #controls: OrbitControls;
  #moved = false;

  constructor(grid: Grid, canvas: HTMLCanvasElement, changed: () => void) {
    const side = Math.max(grid.width, grid.height);
    super(30, 1, side / 30, side * 20);
    this.#grid = grid;
    const controls = new OrbitControls(this, canvas);
    this.#controls = controls;
    Object.assign(controls, { minDistance: side / 5, maxDistance: side * 8, maxTargetRadius: side / 2 });
    Object.assign(controls, { maxPolarAngle: 1.45, screenSpacePanning: false, enableZoom: false });
    controls.listenToKeyEvents(canvas);
    controls.addEventListener('change', () => {
      this.#moved = true;
      changed();
    });
    // The wheel scrolls the page until the viewer has chosen the view.
    canvas.addEventListener('focus', () => Object.assign(controls, { enableZoom: true }));
    canvas.addEventListener('blur', () => Object.assign(controls, { enableZoom: false }));
    canvas.addEventListener('pointerdown', () => canvas.focus({ preventScroll: true }));
  }

  resize(aspect: number): void {
    this.aspect = aspect;
    this.updateProjectionMatrix();
    if (!this.#moved) this.reset();
  }

  /** Stands as near as it can with the whole map in sight. */
  reset(): void {
    const { width, height } = this.#grid;
    const corners = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].map((z) => new Vector3(x * width, 0, z * height)));
    const target = this.#controls.target.set(0, 0, 0.07 * height);
    for (let distance = Math.max(width, height); distance < this.#controls.maxDistance; distance *= 1.02) {
      this.position.copy(target).addScaledVector(FROM_THE_SOUTH, distance);
      this.lookAt(target);
      this.updateMatrixWorld();
      const seen = corners.map((corner) => corner.clone().project(this));
      if (seen.every(({ x, y }) => Math.abs(x) < FILL && Math.abs(y) < FILL)) break;
    }
    this.#controls.update();
    this.#moved = false;
  }

  /** Turns round the point that it looks at, and multiplies its distance from it. */
  orbit(radians: number, distance: number): void {
    const { target } = this.#controls;
    this.position.sub(target).applyAxisAngle(this.up, radians).multiplyScalar(distance).add(target);
    this.#controls.update();
  }

  release(): void {
    this.#controls.dispose();
  }
}
