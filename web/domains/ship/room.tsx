import clsx from 'clsx';
import { Cctv, Droplets, Fan, Flame, LifeBuoy, Users, ZapOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ShipRoomState } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { capital, count, percent } from '../../ui/format.ts';
import type { PartProps } from './fittings.tsx';
import { type Box, ripple } from './geometry.ts';
import styles from './ship.module.css';

const CHARACTER_WIDTH = 7.2;
/** Less than this is not worth a word. */
const TRACE_OF_SMOKE = 0.05;

export function Room({ picture, moment, drawing, index }: PartProps & { index: number }): ReactNode {
  const { operates, report } = useIncident();
  const [place, room] = [picture.compartments[index], moment.rooms[index]];
  if (!place || !room) return null;
  const box = drawing.box(place.id);
  const { width, height } = box;
  const isStation = place.id === picture.musterStation;
  const dark = place.circuit !== null && moment.circuitsOff[picture.circuits.indexOf(place.circuit)];
  const doubts = moment === picture.now ? picture.doubts.filter(({ compartment }) => compartment === place.id) : [];
  const rumours = doubts.map(({ hazard, believed }) => `${capital(hazard)} ${believed ? 'unconfirmed' : 'denied'}`);
  const label = `${place.name}: ${[...conditionOf(room), ...(dark ? ['no power'] : []), ...rumours].join(', ').toLowerCase() || 'clear'}`;
  const open = (): void => report({ kind: 'report', compartment: place.id });
  const acts = operates
    ? {
        role: 'button',
        tabIndex: 0,
        onClick: open,
        onKeyDown: ({ key }: { key: string }) => (key === 'Enter' || key === ' ') && open(),
      }
    : { role: 'img' };
  const fits = Math.floor((width - 28) / CHARACTER_WIDTH);
  const People = isStation ? LifeBuoy : Users;
  const readings = [
    room.tonnes > 0 && `${room.tonnes} t`,
    room.smoke >= TRACE_OF_SMOKE && `smoke ${percent(Math.round(room.smoke * 100) / 100)}`,
  ];
  return (
    <g className={styles.room} transform={`translate(${box.x} ${box.y})`} aria-label={label} {...acts}>
      <title>{label}</title>
      <rect className={clsx(styles.floor, isStation && styles.station)} width={width} height={height} rx={4} />
      <Hazards room={room} box={box} />
      <rect
        className={clsx(styles.outline, doubts.length > 0 && styles.doubted)}
        x={1}
        y={1}
        width={width - 2}
        height={height - 2}
        rx={4}
      />
      <text className={styles.name} x={8} y={18}>
        {place.name.length > fits ? `${place.name.slice(0, Math.max(1, fits))}…` : place.name}
      </text>
      {place.camera && <Cctv className={styles.fixture} x={width - 21} y={6} size={14} />}
      {dark && <ZapOff className={styles.alert} x={width - 21} y={place.camera ? 24 : 6} size={14} />}
      {room.people > 0 && <People className={isStation ? styles.safe : styles.people} x={8} y={25} size={14} />}
      <text x={room.people > 0 ? 26 : 8} y={36}>
        {[room.people > 0 && (isStation ? `${room.people} mustered` : room.people), ...readings]
          .filter(Boolean)
          .join(' · ')}
      </text>
      <text className={styles.rumour} x={8} y={53}>
        {rumours.length > 1 ? `${rumours.length} reports in doubt` : rumours[0]}
      </text>
      {picture.pumps.map(({ id, at }, pump) => {
        const before = picture.pumps.slice(0, pump).filter((other) => other.at === at).length;
        const state = moment.pumps[pump];
        return (
          at === place.id && (
            <g
              key={id}
              className={state === 'running' ? styles.pump : styles.stopped}
              transform={`translate(${width - 26 - 26 * before} ${height - 15})`}
            >
              <circle r={11} />
              <Fan x={-8} y={-8} size={16} />
              {state !== 'running' && <path d="M-8 8L8 -8" />}
            </g>
          )
        );
      })}
    </g>
  );
}

function conditionOf({ tonnes, leaking, fire, smoke, people }: ShipRoomState): string[] {
  return [
    leaking && 'leaking',
    tonnes > 0 && `${count(tonnes, 'tonne')} of water`,
    fire > 0 && `fire at ${percent(fire)}`,
    smoke >= TRACE_OF_SMOKE && `smoke at ${percent(smoke)}`,
    people > 0 && count(people, 'person', 'people'),
  ].filter((words) => words !== false);
}

function Hazards({
  room: { depth, fire, smoke, leaking },
  box: { width, height },
}: {
  room: ShipRoomState;
  box: Box;
}): ReactNode {
  const surface = height - Math.max(4, depth * (height - 3));
  const flame = 30 + 34 * fire;
  return (
    <>
      {fire > 0 && <rect width={width} height={height} rx={4} fill="url(#ship-fire)" opacity={0.5 + fire / 2} />}
      {smoke > 0 && (
        <rect
          width={width}
          height={height * (0.6 + 0.4 * smoke)}
          rx={4}
          fill="url(#ship-smoke)"
          opacity={Math.min(0.9, Math.sqrt(smoke))}
        />
      )}
      {depth > 0 && <path className={styles.water} d={`${ripple(0, surface, width, 3)}V${height}H0Z`} />}
      {fire > 0 && <Flame className={styles.flame} x={width * 0.68 - flame / 2} y={height - flame - 4} size={flame} />}
      {leaking && <Droplets className={styles.leak} x={width - 38} y={height - 56} size={24} />}
    </>
  );
}
