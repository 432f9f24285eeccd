import type { ReactNode } from 'react';
import type { BriefingStatement } from '../../../api/types.ts';
import { toEntry, ViewLink } from '../view.tsx';
import styles from './brief.module.css';

interface StatementsProps {
  title: string;
  statements: BriefingStatement[];
  /** The text of the one that is being read aloud. */
  current?: string | null;
}

/** Sentences, each with links to the entries that it rests on. */
export function Statements({ title, statements, current }: StatementsProps): ReactNode {
  return (
    <div className={styles.section}>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {statements.map(({ text, entries }) => (
          <li key={`${entries}/${text}`} aria-current={text === current || undefined}>
            {text}
            {entries.map((entry) => (
              <ViewLink key={entry} to={toEntry(entry)} aria-label={`Entry #${entry}`}>
                #{entry}
              </ViewLink>
            ))}
          </li>
        ))}
      </ul>
    </div>
  );
}
