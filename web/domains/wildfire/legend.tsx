import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { WildfirePicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { Muted } from '../../ui/text.tsx';
import { seriesTone } from '../../ui/tone.ts';
import styles from './legend.module.css';
import map from './map.module.css';
import { UNIT_ICONS } from './marks.tsx';

const KEYS: [label: string, colour: string][] = [
  ['Alight', 'var(--alight)'],
  ['Burned', 'var(--burned)'],
  [
    'Forecast, deeper is sooner',
    'linear-gradient(90deg, var(--forecast), color-mix(in srgb, var(--forecast) 20%, transparent))',
  ],
  ['Fire line, cut', 'var(--text)'],
  ['Fire line, to be cut', 'var(--accent)'],
  ['Road closed', 'var(--bad)'],
  ['Blocked, though listed as open', 'var(--warn)'],
];

interface LegendProps {
  picture: WildfirePicture;
  unit: string | null;
  /** Whether a click on what is shown reports it. */
  clickable: boolean;
  onUnit(unit: string | null): void;
}

export function Legend({ picture, unit, clickable, onUnit }: LegendProps): ReactNode {
  const { operates } = useIncident();
  return (
    <div className={clsx(styles.legend, map.palette)}>
      <div className={styles.units}>
        {picture.units.map(({ id, name, kind, inService, aboard }, index) => {
          const Icon = UNIT_ICONS[kind];
          return (
            <button
              key={id}
              type="button"
              style={seriesTone(index)}
              title="Pick out its route"
              aria-pressed={unit === id}
              onClick={() => onUnit(unit === id ? null : id)}
            >
              <Icon />
              {name}
              {!inService && <Muted>out of service</Muted>}
              {aboard > 0 && <Muted>{aboard} aboard</Muted>}
            </button>
          );
        })}
      </div>
      <ul className={styles.keys}>
        {KEYS.map(([label, background]) => (
          <li key={label}>
            <i style={{ background }} />
            {label}
          </li>
        ))}
        {operates && clickable && <li className={styles.tip}>Click a road or a cell to report it</li>}
      </ul>
    </div>
  );
}
