import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Target } from '../../../api/types.ts';
import { capital, number, words } from '../../ui/format.ts';
import { Unseen } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import styles from './targets.module.css';

export const meets = ({ better, value }: Target, bound: number): boolean =>
  better === 'lower' ? value <= bound : value >= bound;

export const withUnit = (value: number, { unit }: Target): string =>
  `${number(value)}${unit ? `${unit === '%' ? '' : ' '}${unit}` : ''}`;

export const metricOf = ({ id, metric = id }: Target): string => metric;

export const targetTitle = ({ label, metric }: Target): string =>
  label === metric ? words(label) : capital(label.replace(/^the /, ''));

export function TargetName({ target }: { target: Target }): ReactNode {
  const { nameOf } = useIncident();
  const { agent, better, aspiration, floor } = target;
  const side = better === 'lower' ? '≤' : '≥';
  const terms = [
    agent && nameOf(agent),
    aspiration !== floor && `aims for ${side} ${withUnit(aspiration, target)}`,
    `needs ${side} ${withUnit(floor, target)}`,
  ];
  return (
    <span className={styles.name}>
      {targetTitle(target)}
      <small>{terms.filter(Boolean).join(' · ')}</small>
    </span>
  );
}

/** A figure, marked if it misses its floor or meets its aspiration. */
export function TargetValue({ target, best = false }: { target: Target; best?: boolean }): ReactNode {
  const missed = !meets(target, target.floor);
  const met = !missed && meets(target, target.aspiration);
  return (
    <span className={styles.value} data-missed={missed} data-best={best}>
      {withUnit(target.value, target)}
      {missed && <X />}
      {met && <Check />}
      <Unseen>
        {[missed && ' misses the floor', met && ' meets the aim', best && ' best'].filter(Boolean).join(',')}
      </Unseen>
    </span>
  );
}

export function TargetKey(): ReactNode {
  return (
    <span className={styles.key}>
      <span className={styles.value}>
        <Check /> meets the aim
      </span>
      <span className={styles.value} data-missed>
        <X /> misses the floor
      </span>
      <span className={styles.value} data-best>
        best in its row
      </span>
    </span>
  );
}
