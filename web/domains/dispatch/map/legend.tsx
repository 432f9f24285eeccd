import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { DispatchPicture } from '../../../../api/types.ts';
import { useIncident } from '../../../incident/context.ts';
import { toned } from '../../../ui/tone.ts';
import { KINDS } from '../words.ts';
import { Hospital } from './ground.tsx';
import { DisputeSign } from './lines.tsx';
import styles from './map.module.css';
import { CallSign, CompromisedSign, Ring } from './marks.tsx';

export function Legend({ picture: { units, hospitals, streets } }: { picture: DispatchPicture }): ReactNode {
  const { operates } = useIncident();
  const kinds = Object.entries(KINDS).filter(([kind]) => units.some((unit) => unit.kind === kind));
  return (
    <ul className={clsx(styles.legend, styles.palette)}>
      {kinds.map(([kind, { name }]) => (
        <Key key={kind} label={name}>
          <circle className={clsx(styles.dot, styles[kind])} r={8} />
        </Key>
      ))}
      <Key label="Trust">
        <g transform="scale(0.7)">
          <Ring trust={70} className={toned('warn')} />
        </g>
      </Key>
      <Key label="Life-threatening">
        <CallSign severity="life-threatening" real />
      </Key>
      <Key label="Urgent">
        <CallSign severity="urgent" real />
      </Key>
      <Key label="Routine">
        <CallSign severity="routine" real />
      </Key>
      <Key label="Closed call">
        <path className={styles.past} d="M0 0h0" transform="scale(1.6)" />
      </Key>
      <Key label="Dispute">
        <DisputeSign />
      </Key>
      {hospitals.length > 0 && (
        <Key label="Hospital">
          <Hospital />
        </Key>
      )}
      <Key label="Compromised, unknown to the fleet">
        <CompromisedSign />
      </Key>
      <Key label="False call">
        <CallSign severity="urgent" real={false} />
      </Key>
      {streets.length === 0 && <li>No street map, so routes are drawn straight</li>}
      {operates && <li className={styles.apart}>Click the map to drop a call there</li>}
    </ul>
  );
}

function Key({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <li>
      <svg className={styles.icon} width={15} height={15} viewBox="-11 -11 22 22" aria-hidden>
        {children}
      </svg>
      {label}
    </li>
  );
}
