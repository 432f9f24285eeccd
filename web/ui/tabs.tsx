import clsx from 'clsx';
import type { ReactNode } from 'react';
import styles from './tabs.module.css';

interface TabsProps {
  label: string;
  /** `line` is for the parts of a page, and `pill` for a filter or a mode. */
  look?: 'line' | 'pill';
  tabs: readonly { value: string; label: string; badge?: ReactNode }[];
  value: string;
  onChange(value: string): void;
}

export function Tabs({ label, look = 'pill', tabs, value, onChange }: TabsProps): ReactNode {
  return (
    <nav className={clsx(styles.tabs, styles[look])} aria-label={label}>
      {tabs.map((tab) => (
        <button key={tab.value} type="button" aria-current={tab.value === value} onClick={() => onChange(tab.value)}>
          {tab.label}
          {tab.badge !== undefined && <span className={styles.badge}>{tab.badge}</span>}
        </button>
      ))}
    </nav>
  );
}
