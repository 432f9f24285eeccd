import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import styles from './states.module.css';
import { type Tone, toned } from './tone.ts';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className={styles.empty}>
      <span className={styles.emblem}>
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className={styles.loading} role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failed({ error, onRetry }: { error: Error; onRetry(): void }): ReactNode {
  const retry = (
    <Button icon={RotateCw} onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Empty icon={CircleAlert} title="This could not be loaded" action={retry}>
      <span role="alert">{error.message}</span>
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch(): unknown };
  children(data: Data): ReactNode;
}

/** Data that has arrived stays on the page when a later refresh fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} onRetry={() => query.refetch()} /> : <Loading />;
}

const NOTICE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  icon?: LucideIcon;
  /** Runs from edge to edge of the page. */
  banner?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Callout({ tone = 'neutral', icon, banner = false, action, children }: CalloutProps): ReactNode {
  const Icon = icon ?? NOTICE_ICONS[tone];
  return (
    <div
      className={clsx(styles.notice, banner && styles.banner, toned(tone))}
      role={tone === 'bad' ? 'alert' : 'status'}
    >
      <Icon />
      <div className={styles.words}>{children}</div>
      {action}
    </div>
  );
}
