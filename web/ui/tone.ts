import type { CSSProperties } from 'react';
import styles from './tone.module.css';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

const SERIES_COLOURS = 6;

/** A class that sets `--tone` and `--tone-wash` for an element's own rules to use. */
export function toned(tone: Tone): string | undefined {
  return styles[tone];
}

export function seriesColour(index: number): string {
  return `var(--series-${Math.max(0, index) % SERIES_COLOURS})`;
}

/** A style that sets `--tone` to the colour of the `index`th agent, vehicle or series. */
export function seriesTone(index: number): CSSProperties {
  return { '--tone': seriesColour(index) } as CSSProperties;
}
