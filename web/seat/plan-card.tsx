import type { ReactNode } from 'react';
import type { WeighedPlan } from '../../api/types.ts';
import { TargetValue, targetTitle, withUnit } from '../incident/plans/targets.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Facts } from '../ui/facts.tsx';
import { Row, Stack } from '../ui/layout.tsx';
import { Muted, Toned } from '../ui/text.tsx';
import { useSeat } from './context.tsx';
import styles from './plan-card.module.css';

interface CardProps {
  title: string;
  weighed: WeighedPlan;
  note?: string;
  /** What can be done with it. */
  children?: ReactNode;
}

export function PlanCard({ title, weighed, note, children }: CardProps): ReactNode {
  return (
    <article className={styles.card} aria-label={title}>
      <Stack gap={2}>
        <h3>
          {title} {note && <Muted>· {note}</Muted>}
        </h3>
        <PlanForecast weighed={weighed} />
        {children && <Row>{children}</Row>}
      </Stack>
    </article>
  );
}

export function PlanForecast({ weighed: { summary, forecast, faults } }: { weighed: WeighedPlan }): ReactNode {
  const { seat, nameOf } = useSeat();
  const rowsOf = (own: boolean): [string, ReactNode][] =>
    forecast.targets
      .filter(({ agent }) => (agent === seat.agent) === own)
      .map((target) => [
        `${targetTitle(target)}${!own && target.agent ? ` (${nameOf(target.agent)})` : ''}`,
        <span key={target.id}>
          <TargetValue target={target} />{' '}
          <Muted>
            aim {withUnit(target.aspiration, target)}, worst allowed {withUnit(target.floor, target)}
          </Muted>
        </span>,
      ]);
  const others = rowsOf(false);
  return (
    <>
      <p>{summary}</p>
      <Facts rows={rowsOf(true)} />
      {others.length > 0 && (
        <Disclosure label="The forecast for the others">
          <Facts rows={others} />
        </Disclosure>
      )}
      {faults.length > 0 && (
        <p>
          <Toned tone="bad">You cannot accept it: {faults.map(({ message }) => message).join('; ')}.</Toned>
        </p>
      )}
    </>
  );
}
