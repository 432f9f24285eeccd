import { DirectionalLight, HemisphereLight, Scene, WebGLRenderer } from 'three';
import { CSS2DRenderer } from 'three/addons/renderers/CSS2DRenderer.js';
import { Camera } from './camera.ts';
import { Fire } from './fire.ts';
import { Land } from './land.ts';
import { Grid, type Layer, type Showing } from './layer.ts';
import { readPalette, watchTheme } from './palette.ts';
import { Places } from './places.ts';
import { Roads } from './roads.ts';
import styles from './scene.module.css';
import { Vehicles } from './vehicles.ts';

/** Flames and smoke need no more, and a laptop's fan is spared. */
const FRAME_MS = 30;
/** For a viewer who has asked for less motion, each showing is drawn once, as it is after this long. */
const AT_REST_MS = 60_000;

/** The wildfire in 3D, inside an element. It is built once, and each `show` changes it in place and leaves the camera be. */
export class FireScene {
  readonly camera: Camera;
  readonly #host: HTMLElement;
  readonly #renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly #labels = new CSS2DRenderer();
  readonly #scene = new Scene();
  readonly #layers: Layer[];
  readonly #ended = new AbortController();
  readonly #still = matchMedia('(prefers-reduced-motion: reduce)');
  #showing: Showing;
  #isStale = true;
  #isInSight = true;
  #drawnMs = 0;

  /** Throws if the browser gives no WebGL. `onLost` is called if it takes that away later. */
  constructor(host: HTMLElement, showing: Showing, onLost: () => void) {
    const { domElement: canvas, shadowMap } = this.#renderer;
    const { signal } = this.#ended;
    const grid = new Grid(showing.picture);
    this.#host = host;
    this.#showing = showing;
    this.#layers = [
      new Land(grid, showing.picture),
      new Roads(grid),
      new Places(grid),
      new Vehicles(grid),
      new Fire(grid),
    ];
    this.#scene.add(
      new HemisphereLight(0xffffff, 0x8c8478, 1.9),
      sunOver(grid),
      ...this.#layers.map(({ root }) => root),
    );
    Object.assign(shadowMap, { enabled: true, autoUpdate: false });
    Object.assign(canvas, { tabIndex: 0, role: 'img' });
    this.#labels.domElement.className = styles.labels ?? '';
    host.append(canvas, this.#labels.domElement);
    this.camera = new Camera(grid, canvas, () => {
      this.#isStale = true;
    });

    const size = new ResizeObserver(() => this.#resize());
    const sight = new IntersectionObserver((changes) => {
      this.#isInSight = changes.at(-1)?.isIntersecting ?? true;
    });
    for (const observer of [size, sight]) {
      observer.observe(host);
      signal.addEventListener('abort', () => observer.disconnect());
    }
    canvas.addEventListener('webglcontextlost', onLost, { signal });
    watchTheme(() => this.show(this.#showing), signal);
    this.show(showing);
    this.#resize();
    this.#renderer.setAnimationLoop(() => this.#frame());
  }

  show(showing: Showing): void {
    const { units, minute } = showing.picture;
    const palette = readPalette(this.#host, units.length);
    for (const layer of this.#layers) layer.show(showing, palette, this.#still.matches ? 0 : performance.now());
    this.#renderer.domElement.ariaLabel = `The fire in 3D at minute ${minute}. The arrow keys move the view.`;
    this.#renderer.shadowMap.needsUpdate = true;
    this.#showing = showing;
    this.#isStale = true;
  }

  /** Giving the context back frees all that the scene has on the graphics card. */
  dispose(): void {
    this.#ended.abort();
    this.camera.release();
    this.#renderer.setAnimationLoop(null);
    this.#renderer.dispose();
    if (!this.#renderer.getContext().isContextLost()) this.#renderer.forceContextLoss();
    this.#host.replaceChildren();
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#host;
    if (width === 0 || height === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.#labels.setSize(width, height);
    this.camera.resize(width / height);
    this.#isStale = true;
  }

  #frame(): void {
    const nowMs = performance.now();
    const isDue = !this.#still.matches && nowMs - this.#drawnMs >= FRAME_MS;
    if (!this.#isInSight || !(this.#isStale || isDue)) return;
    for (const layer of this.#layers) layer.animate?.(this.#still.matches ? AT_REST_MS : nowMs);
    this.#renderer.render(this.#scene, this.camera);
    this.#labels.render(this.#scene, this.camera);
    this.#isStale = false;
    this.#drawnMs = nowMs;
  }
}

function sunOver({ width, height }: Grid): DirectionalLight {
  const reach = 0.55 * Math.hypot(width, height);
  const sun = new DirectionalLight(0xfff4e2, 1.7);
  sun.position.set(-reach, 1.5 * reach, 0.7 * reach);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2_048);
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
  return sun;
}
