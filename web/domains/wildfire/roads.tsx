import type { ReactNode } from 'react';
import type { PicturedRoad, WildfirePicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { seriesColour } from '../../ui/tone.ts';
import { beside, linePath, type Scale } from './geometry.ts';
import styles from './map.module.css';

export type Layer = { picture: WildfirePicture; scale: Scale };

const LANE = 2.4;
const STATES = { open: 'open', closed: 'closed', blocked: 'blocked, though listed as open' };

export function Roads({ picture, scale }: Layer): ReactNode {
  return picture.roads.map((road) => <Road key={road.id} road={road} scale={scale} />);
}

function Road({ road, scale }: { road: PicturedRoad; scale: Scale }): ReactNode {
  const { operates, report } = useIncident();
  const [a, b] = scale.ends(road);
  const label = `${road.name}: ${STATES[road.state]}, ${road.minutes} min`;
  const pick = (): void => report({ kind: road.state === 'open' ? 'road-closed' : 'road-reopened', road: road.id });
  const button = {
    role: 'button',
    tabIndex: 0,
    onClick: pick,
    onKeyUp: ({ key }: { key: string }) => [' ', 'Enter'].includes(key) && pick(),
  };
  return (
    <g className={styles.road} data-state={road.state} aria-label={label} {...(operates ? button : { role: 'img' })}>
      <title>{label}</title>
      <path d={`${linePath([...beside([a, b], 8), ...beside([b, a], 8)])}z`} className={styles.reach} />
      <path d={linePath([a, b])} className={styles.surface} />
      {road.state !== 'open' && (
        <g transform={`translate(${(a.x + b.x) / 2} ${(a.y + b.y) / 2})`} className={styles.barrier}>
          <circle r={8} />
          <path d="M-4 0h8" />
        </g>
      )}
    </g>
  );
}

/** Units that will use one road each get a lane of it. */
export function Routes({ picture: { roads, units }, scale, unit: picked }: Layer & { unit: string | null }): ReactNode {
  return roads.flatMap((road) => {
    const users = units.filter(({ route }) => route.some((leg) => leg.road === road.id));
    return users.map((unit, lane) => (
      <path
        key={`${road.id} ${unit.id}`}
        d={linePath(beside(scale.ends(road), LANE * (lane - (users.length - 1) / 2)))}
        stroke={seriesColour(units.indexOf(unit))}
        className={styles.route}
        data-picked={picked === null ? undefined : picked === unit.id}
      />
    ));
  });
}
