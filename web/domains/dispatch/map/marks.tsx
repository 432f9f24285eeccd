import clsx from 'clsx';
import { Bug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallPicture, UnitPicture } from '../../../../api/types.ts';
import { toned } from '../../../ui/tone.ts';
import { activityOf, FULL_TRUST, KINDS, stopwatch, trustTone } from '../words.ts';
import { placed } from './geometry.ts';
import { type CallSpot, RADIUS, type UnitSpot } from './layout.ts';
import styles from './map.module.css';

/** A disc that is filled while the unit is busy, in a ring as long as its trust. */
function Badge({ unit }: { unit: UnitPicture }): ReactNode {
  const Icon = KINDS[unit.kind].icon;
  return (
    <g className={clsx(styles.badge, styles[unit.kind])} data-busy={unit.doing !== 'free'} data-removed={unit.removed}>
      <circle className={styles.backing} r={RADIUS.full} />
      <Ring trust={unit.trust} className={toned(trustTone(unit))} />
      <circle className={styles.disc} r={10} />
      <Icon x={-6.5} y={-6.5} size={13} strokeWidth={2.2} />
    </g>
  );
}

export function Ring({ trust, className }: { trust: number; className: string | undefined }): ReactNode {
  return (
    <g className={clsx(styles.ring, className)}>
      <circle r={12.7} />
      <circle r={12.7} pathLength={FULL_TRUST} strokeDasharray={`${trust} ${FULL_TRUST}`} transform="rotate(-90)" />
    </g>
  );
}

/** The same mark, outside the map. */
export function UnitIcon({ unit }: { unit: UnitPicture }): ReactNode {
  return (
    <svg className={clsx(styles.icon, styles.palette)} width={26} height={26} viewBox="-15 -15 30 30" aria-hidden>
      <Badge unit={unit} />
    </svg>
  );
}

interface UnitMarkProps {
  spot: UnitSpot;
  picked: boolean;
  onPick(unit: string): void;
}

export function UnitMark({ spot: { unit, at, size }, picked, onPick }: UnitMarkProps): ReactNode {
  const { id, kind, trust, compromised } = unit;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the pointer; the fleet's list has the buttons
    <g className={styles.unit} transform={placed(at)} data-unit={id} onClick={() => onPick(id)}>
      <title>{`${KINDS[kind].name} ${id}. ${activityOf(unit)}. Trust ${trust}.`}</title>
      {picked && <circle className={styles.picked} r={RADIUS.full + 3} />}
      {size === 'dot' ? (
        <circle className={clsx(styles.dot, styles[kind])} r={RADIUS.dot} />
      ) : (
        <g transform={`scale(${RADIUS[size] / RADIUS.full})`}>
          <Badge unit={unit} />
        </g>
      )}
      {size === 'full' && <text y={27}>{trust < FULL_TRUST ? `${id} · ${trust}` : id}</text>}
      {compromised && (
        <g transform="translate(12 -12)">
          <CompromisedSign />
        </g>
      )}
    </g>
  );
}

export function CompromisedSign(): ReactNode {
  return (
    <g className={styles.compromised}>
      <circle r={7.5} />
      <Bug x={-5} y={-5} size={10} strokeWidth={2.4} />
    </g>
  );
}

export function CallSign({ severity, real }: Pick<CallPicture, 'severity' | 'real'>): ReactNode {
  return (
    <g className={styles.call} data-severity={severity} data-real={real}>
      <rect x={-7.5} y={-7.5} width={15} height={15} rx={3} transform="rotate(45)" />
      <path
        d={
          {
            'life-threatening': 'M-2 -4v4.5M-2 3.8v.1M2 -4v4.5M2 3.8v.1',
            urgent: 'M0 -4v4.5M0 3.8v.1',
            routine: 'M-2.5 0h5',
          }[severity]
        }
      />
    </g>
  );
}

export function CallMark({ spot: { call, at, caption } }: { spot: CallSpot }): ReactNode {
  const { id, label, severity, real, reached, contested, waitedSeconds } = call;
  return (
    <g transform={placed(at)} data-call={id} data-severity={severity}>
      <title>{`${id} ${label}, ${severity}${real ? '' : ', false'}. Open for ${stopwatch(waitedSeconds)}.`}</title>
      {!reached && <circle className={styles.waiting} r={18} />}
      {contested && <circle className={styles.contested} r={15} />}
      <CallSign severity={severity} real={real} />
      {caption && (
        <text x={caption.x} y={caption.y + 4}>
          {caption.text}
        </text>
      )}
    </g>
  );
}
