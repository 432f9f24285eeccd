import { Bus, Flame, House, type LucideIcon, Tent, Truck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PicturedPlace, PicturedUnit } from '../../../api/types.ts';
import { seriesColour } from '../../ui/tone.ts';
import styles from './map.module.css';
import type { Layer } from './roads.tsx';

export const UNIT_ICONS: Record<PicturedUnit['kind'], LucideIcon> = { bus: Bus, shared: Truck, crew: Flame };

const UNIT_SIZE = 19;
/** A label nearer the edge than this is turned inwards. */
const LABEL_ROOM = 60;

/** As large as the console's other icons, which take their size from CSS. */
function Glyph({ icon: Icon }: { icon: LucideIcon }): ReactNode {
  return <Icon x={-7} y={-7} size={14} />;
}

export function tally({ kind, people, places }: PicturedPlace): string {
  if (kind === 'shelter') return `${people} of ${places} places taken`;
  return people > 0 ? `${people} waiting` : 'all out';
}

export function Places({ picture, scale }: Layer): ReactNode {
  return picture.places.map((place) => {
    const { x, y } = scale.point(place.at);
    const major = place.kind === 'community' || place.kind === 'shelter';
    const [anchor, shift] =
      x > scale.width - LABEL_ROOM
        ? (['end', 24] as const)
        : x < LABEL_ROOM
          ? (['start', -24] as const)
          : (['middle', 0] as const);
    return (
      <g key={place.id} transform={`translate(${x} ${y})`} className={styles.place} data-kind={place.kind}>
        <circle r={major ? 11 : 3.5} />
        {major && <Glyph icon={place.kind === 'shelter' ? Tent : House} />}
        {place.kind === 'line' ? (
          <text x={-10} dy="0.35em" textAnchor="end" className={styles.minor}>
            {place.name}
          </text>
        ) : (
          <text x={shift} y={major ? 13 : 6} dy="1em" textAnchor={anchor} className={major ? undefined : styles.minor}>
            {place.name}
            {major && (
              <tspan x={shift} dy="1.15em" className={styles.minor}>
                {tally(place)}
              </tspan>
            )}
          </text>
        )}
      </g>
    );
  });
}

export function Units({ picture: { units }, scale }: Layer): ReactNode {
  return units.map((unit, index) => {
    const together = units.filter(({ at }) => at.x === unit.at.x && at.y === unit.at.y);
    const { x, y } = scale.point(unit.at);
    const across = (together.indexOf(unit) - (together.length - 1) / 2) * (UNIT_SIZE + 2);
    const atPlace = Number.isInteger(unit.at.x) && Number.isInteger(unit.at.y);
    const translate = `${x + across}px ${Math.max(UNIT_SIZE / 2, y - (atPlace ? UNIT_SIZE + 3 : 0))}px`;
    return (
      <g key={unit.id} style={{ translate }} className={styles.unit}>
        <title>
          {[unit.name, unit.aboard > 0 && `${unit.aboard} aboard`, !unit.inService && 'out of service']
            .filter(Boolean)
            .join(', ')}
        </title>
        <rect
          x={-UNIT_SIZE / 2}
          y={-UNIT_SIZE / 2}
          width={UNIT_SIZE}
          height={UNIT_SIZE}
          rx={5}
          fill={unit.inService ? seriesColour(index) : 'var(--text-muted)'}
        />
        <Glyph icon={UNIT_ICONS[unit.kind]} />
        {!unit.inService && <path d="M-9 9L9 -9" stroke="var(--bad)" strokeWidth={2.5} />}
      </g>
    );
  });
}
