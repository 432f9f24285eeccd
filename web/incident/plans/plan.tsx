import type { ReactNode } from 'react';
import { shortHash } from '../../ui/format.ts';
import { ViewLink } from '../view.tsx';
import styles from './plan.module.css';

/** A plan's name is the start of its hash. It leads to the proposals of its round, or without one to the world. */
export function PlanChip({ hash, round }: { hash: string; round: number | null }): ReactNode {
  const to = round === null ? { tab: 'world', plan: null } : { tab: 'proposals', round };
  return (
    <ViewLink to={to} className={styles.chip} title={`Plan ${hash}`}>
      {shortHash(hash)}
    </ViewLink>
  );
}

/** A domain's summary of a plan. One of the form "who: what; who: what" gets a line for each. */
export function PlanSummary({ summary }: { summary: string }): ReactNode {
  const lines = summary.split('; ').map((line) => line.split(': '));
  if (lines.some((parts) => parts.length !== 2)) return <p className={styles.summary}>{summary}</p>;
  return (
    <ul className={styles.summary}>
      {lines.map(([who, what]) => (
        <li key={`${who}: ${what}`}>
          <strong>{who}</strong> {what}
        </li>
      ))}
    </ul>
  );
}
