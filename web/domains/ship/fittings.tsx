import clsx from 'clsx';
import { Wind } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ShipMoment, ShipPicture } from '../../../api/types.ts';
import { seriesTone } from '../../ui/tone.ts';
import type { Drawing } from './geometry.ts';
import styles from './ship.module.css';

export interface PartProps {
  picture: ShipPicture;
  moment: ShipMoment;
  drawing: Drawing;
}

function Fitting({
  label,
  x,
  y,
  className,
  children,
}: {
  label: string;
  x: number;
  y: number;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a group in a drawing is not interactive
    <g role="img" aria-label={label} className={className} transform={`translate(${x} ${y})`}>
      <title>{label}</title>
      {children}
    </g>
  );
}

export function Doors({ picture, moment, drawing }: PartProps): ReactNode {
  return picture.doors.map(({ id, between, watertight }, index) => {
    const state = moment.doors[index] ?? 'open';
    const { stair, ...spot } = drawing.meeting(between, 0.74);
    return (
      <Fitting
        key={id}
        label={`${id}: ${state}`}
        className={clsx(styles.door, watertight && styles.watertight, styles[state])}
        {...spot}
      >
        {stair ? (
          <rect x={-11} y={-11} width={22} height={22} rx={5} />
        ) : (
          <rect x={-4.5} y={-19} width={9} height={38} rx={3} />
        )}
        {stair && state !== 'jammed' && <path d="M-7 6h4.5v-4h4.5v-4h4.5v-4" />}
        {state === 'jammed' && <path d={stair ? 'M-5 -5l10 10m0 -10l-10 10' : 'M-3 -4l6 8m0 -8l-6 8'} />}
        {watertight && !stair && <text y={44}>{id}</text>}
      </Fitting>
    );
  });
}

export function Vents({ picture, moment, drawing }: PartProps): ReactNode {
  return picture.vents.map(({ id, between }, index) => {
    const closed = moment.ventsClosed[index];
    const { x, y, stair } = drawing.meeting(between, 0.5);
    return (
      <Fitting
        key={id}
        label={`Vent ${id}: ${closed ? 'closed' : 'open'}`}
        className={clsx(styles.vent, closed && styles.closed)}
        x={x}
        y={stair ? y : y - 38}
      >
        <rect x={-12} y={-8} width={24} height={16} rx={8} />
        <Wind x={-6} y={-6} size={12} />
      </Fitting>
    );
  });
}

export function Teams({ picture, moment, drawing }: PartProps): ReactNode {
  return moment.teams.map(({ at, doing, inService }, index) => {
    const id = picture.teams[index] ?? '';
    const { x, y, height } = drawing.box(at);
    const before = moment.teams.slice(0, index).filter((other) => other.at === at).length;
    return (
      <g key={id} style={seriesTone(index)} opacity={inService ? 1 : 0.4}>
        <Fitting
          label={`Team ${id}, in ${at}: ${inService ? (doing ?? 'standing by') : 'out of service'}`}
          className={styles.team}
          x={x + 26 + 27 * before}
          y={y + height - 18}
        >
          <circle r={12} />
          <text y={4.5}>{id.charAt(0).toUpperCase()}</text>
        </Fitting>
      </g>
    );
  });
}
