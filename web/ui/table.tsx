import type { ReactNode } from 'react';
import styles from './table.module.css';

/** Styles plain table markup. `data-number` aligns a cell right, and `data-row` on a link makes it cover its row. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={styles.frame} tabIndex={0}>
      <table className={styles.table} aria-label={label}>
        {children}
      </table>
    </div>
  );
}

/** A heading that starts with `#` is over numbers. */
export function Head({ columns }: { columns: string[] }): ReactNode {
  return (
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column} scope="col" data-number={column.startsWith('#') || undefined}>
            {column.replace(/^#/, '')}
          </th>
        ))}
      </tr>
    </thead>
  );
}
