import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import styles from './more.module.css';

/** Loads the next page, if there is one. */
export function More({
  query,
  label = 'Show more',
}: {
  query: UseInfiniteQueryResult<unknown>;
  label?: string;
}): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className={styles.more}>
      <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        {label}
      </Button>
    </div>
  );
}
