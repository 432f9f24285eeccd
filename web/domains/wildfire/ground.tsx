import { memo, type ReactNode } from 'react';
import type { Spot, WildfirePicture } from '../../../api/types.ts';
import { ALIGHT_MINUTES, cellsPath } from './geometry.ts';
import styles from './map.module.css';

const FUELS = { ',': 'grass', '*': 'brush', T: 'timber', '.': 'bare', '~': 'water' };
const FORECAST_BANDS = 4;

type Layer = { picture: WildfirePicture; forecast: boolean };

export const Fuel = memo(function Fuel({ fuel }: Pick<WildfirePicture, 'fuel'>): ReactNode {
  return Object.entries(FUELS).map(([mark, name]) => {
    const cells = fuel.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === mark ? [[x, y] as const] : [])));
    return <path key={name} d={cellsPath(cells)} fill={`var(--${name})`} />;
  });
});

export function Fire({ picture: { fire, forecastFire, minute, endMinute }, forecast }: Layer): ReactNode {
  // Each band lies over the later ones, so the colour is deepest where the fire is expected soonest.
  const bands = Array.from(
    { length: forecast ? FORECAST_BANDS : 0 },
    (_, band) => minute + ((endMinute - minute) * (band + 1)) / FORECAST_BANDS,
  );
  return (
    <>
      {[...bands.entries()].map(([band, until]) => (
        <path key={band} d={cellsPath(forecastFire.filter(([, , at]) => at <= until))} className={styles.forecast} />
      ))}
      <path d={cellsPath(fire)} fill="var(--burned)" />
      <path d={cellsPath(fire.filter(([, , at]) => minute - at < ALIGHT_MINUTES))} fill="var(--alight)" />
    </>
  );
}

export function FireLines({ picture: { lines }, forecast }: Layer): ReactNode {
  const pegs = (cells: Spot[]): string => cells.map(({ x, y }) => `M${x + 0.33} ${y + 0.1}h0.34v0.8h-0.34z`).join('');
  return lines.map(({ id, cells, cut, forecastCut }) => (
    <g key={id}>
      <path d={pegs(cells)} className={styles.uncut} />
      {forecast && <path d={pegs(cells.slice(cut, forecastCut))} className={styles.toCut} />}
      <path d={pegs(cells.slice(0, cut))} fill="var(--text)" />
    </g>
  ));
}
