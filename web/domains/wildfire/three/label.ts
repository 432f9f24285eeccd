import { CSS2DObject } from 'three/addons/renderers/CSS2DRenderer.js';
import styles from './scene.module.css';

/** Words that stay over a point of the scene. They are the page's own text, so they keep their size and can be read out. */
export class Label extends CSS2DObject {
  readonly #name = document.createElement('b');
  readonly #detail = document.createElement('span');

  constructor(kind: string) {
    super(document.createElement('div'));
    this.element.className = styles.label ?? '';
    this.element.dataset.kind = kind;
    this.element.append(this.#name, this.#detail);
  }

  say(name: string, detail = ''): void {
    this.#name.textContent = name;
    this.#detail.textContent = detail;
  }
}
