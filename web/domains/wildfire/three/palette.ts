import { Color } from 'three';
import { seriesColour } from '../../../ui/tone.ts';

/** The names of CSS custom properties, which scene.module.css, the map and the console's tokens define for each theme. */
const NAMES = [
  'meadow',
  'scrub',
  'forest',
  'rock',
  'lake',
  'soil',
  'ash',
  'ember',
  'leaves',
  'needles',
  'smoke',
  'tarmac',
  'wall',
  'roof',
  'alight',
  'flame',
  'threat',
  'forecast',
  'accent',
  'text',
  'text-muted',
  'good',
  'warn',
  'bad',
] as const;

export type Palette = Record<(typeof NAMES)[number], Color> & { series(index: number): Color };

/** Only the browser can resolve `light-dark()`, so each colour is read back from an element that has it. */
export function readPalette(host: HTMLElement, units: number): Palette {
  const probe = host.appendChild(document.createElement('i'));
  const read = (css: string): Color => {
    probe.style.color = css;
    return new Color(getComputedStyle(probe).color);
  };
  const named = Object.fromEntries(NAMES.map((name) => [name, read(`var(--${name})`)])) as Omit<Palette, 'series'>;
  const series = Array.from({ length: units }, (_none, index) => read(seriesColour(index)));
  probe.remove();
  return { ...named, series: (index) => series[index] ?? named.text };
}

/** Calls back when the theme changes, until the signal aborts. */
export function watchTheme(changed: () => void, signal: AbortSignal): void {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', changed, { signal });
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  signal.addEventListener('abort', () => observer.disconnect());
}
