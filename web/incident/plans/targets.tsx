import { Check, X } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { Measure, Target } from '../../../api/types.ts';
import { capital, number, words } from '../../ui/format.ts';
import { Unseen } from '../../ui/text.tsx';
import { IncidentContext, useIncident } from '../context.ts';
import styles from './targets.module.css';

export const meets = ({ better, value }: Target, bound: number): boolean =>
  better === 'lower' ? value <= bound : value >= bound;

export const metricOf = ({ id, metric = id }: Target): string => metric;

export function withUnit(value: number, { unit }: Pick<Measure, 'unit'>): string {
  if (!unit || unit === '%') return `${number(value)}${unit ?? ''}`;
  return `${number(value)} ${value === 1 ? unit.replace(/^([a-z-]{3,})s$/, '$1') : unit}`;
}

export const targetTitle = ({ label, metric }: Target): string =>
  label === metric ? words(label) : capital(label.replace(/^the /, ''));

/** Gives the name and unit of a target, or of a figure by its id. Where the domain has none, they come from the figure. */
export function useMeasures(): (figure: Target | string) => Measure {
  // A seat's page shows targets too, and has no incident's state.
  const measures = use(IncidentContext)?.state.measures ?? [];
  return (figure) => {
    const id = typeof figure === 'string' ? figure : metricOf(figure);
    const known = measures.find((measure) => measure.id === id);
    if (typeof figure === 'string') return known ?? { id, label: words(id) };
    return { id, label: targetTitle(figure), ...known, unit: figure.unit ?? known?.unit };
  };
}

export function TargetName({ target }: { target: Target }): ReactNode {
  const { nameOf } = useIncident();
  const { agent, better, aspiration, floor } = target;
  const side = better === 'lower' ? '≤' : '≥';
  const measure = useMeasures()(target);
  const terms = [
    agent && nameOf(agent),
    aspiration !== floor && `aims for ${side} ${number(aspiration)}`,
    `needs ${side} ${withUnit(floor, measure)}`,
  ];
  return (
    <span className={styles.name}>
      {measure.label}
      <small>{terms.filter(Boolean).join(' · ')}</small>
      {measure.about && <small>{measure.about}</small>}
    </span>
  );
}

/** The name of a figure that is nobody's target. */
export function FigureName({ id }: { id: string }): ReactNode {
  const { label, about } = useMeasures()(id);
  return (
    <span className={styles.name}>
      {label}
      {about && <small>{about}</small>}
    </span>
  );
}

/** A figure, marked if it misses its floor or meets its aspiration. */
export function TargetValue({ target, best = false }: { target: Target; best?: boolean }): ReactNode {
  const missed = !meets(target, target.floor);
  const measure = useMeasures()(target);
  const met = !missed && meets(target, target.aspiration);
  return (
    <span className={styles.value} data-missed={missed} data-best={best}>
      {withUnit(target.value, measure)}
      {missed && <X />}
      {met && <Check />}
      <Unseen>
        {[missed && ' misses the floor', met && ' meets the aim', best && ' best'].filter(Boolean).join(',')}
      </Unseen>
    </span>
  );
}

export function TargetKey({ best = true }: { best?: boolean }): ReactNode {
  return (
    <span className={styles.key}>
      <span className={styles.value}>
        <Check /> meets the aim
      </span>
      <span className={styles.value} data-missed>
        <X /> misses the floor, the worst that its agent may accept
      </span>
      {best && (
        <span className={styles.value} data-best>
          best in its row
        </span>
      )}
    </span>
  );
}
