import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { Button } from '../../ui/button.tsx';
import { useIncident } from '../context.ts';
import { useView } from '../view.tsx';
import styles from './entry-list.module.css';
import { EntryRow } from './entry-row.tsx';
import type { Stretch } from './stretch.ts';

const ROW_PX = 44;
/** How near an end of the stretch the reader comes before more is loaded. */
const MARGIN_ROWS = 10;
const AT_END_PX = 60;
const SETTLE_MS = 50;

export function EntryList({
  stretch,
  focus,
  empty,
}: {
  stretch: Stretch;
  focus: number | null;
  empty: ReactNode;
}): ReactNode {
  const { entries, query } = stretch;
  const { live } = useIncident();
  const [, setView] = useView();
  const frame = useRef<HTMLDivElement>(null);
  const focused = entries.findIndex(({ seq }) => seq === focus);
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => frame.current,
    getItemKey: useCallback((index: number) => entries[index]?.seq ?? index, [entries]),
    estimateSize: () => ROW_PX,
    // Otherwise the first rows of the stretch would be drawn, only to be scrolled away from.
    initialOffset: () => ROW_PX * (focused >= 0 ? focused : entries.length),
    overscan: 3,
    anchorTo: 'end',
    followOnAppend: focus === null,
    scrollEndThreshold: AT_END_PX,
    useFlushSync: false,
  });
  const rows = list.getVirtualItems();

  const found = focused >= 0 ? focus : null;
  const reveal = useEffectEvent((seq: number | null) =>
    seq === null ? list.scrollToEnd() : list.scrollToIndex(focused, { align: 'center' }),
  );
  useLayoutEffect(() => reveal(found), [found]);

  const nearStart = (rows.at(0)?.index ?? 0) < MARGIN_ROWS;
  const nearEnd = (rows.at(-1)?.index ?? 0) >= entries.length - MARGIN_ROWS;
  const { hasNextPage, hasPreviousPage, isFetching, isError, fetchNextPage, fetchPreviousPage } = query;
  useEffect(() => {
    if (isFetching || isError) return;
    // After the scroll to the first place has taken effect, which would otherwise look like being at the start.
    const timer = setTimeout(() => {
      if (nearEnd && hasNextPage) void fetchNextPage();
      else if (nearStart && hasPreviousPage) void fetchPreviousPage();
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  });

  const toLatest = (): void => {
    void setView({ entry: null });
    if (hasNextPage) stretch.restart();
    else list.scrollToEnd();
  };

  if (entries.length === 0) return empty;
  return (
    <div className={styles.timeline}>
      <div ref={frame} className={styles.frame}>
        <ol aria-label="Timeline" style={{ height: list.getTotalSize() }}>
          {rows.map(({ key, index, start }) => {
            const entry = entries[index];
            return (
              <li key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
                {entry && <EntryRow entry={entry} picked={entry.seq === focus} />}
              </li>
            );
          })}
        </ol>
      </div>
      {live && !nearEnd && (
        <Button icon={ArrowDown} className={styles.latest} onClick={toLatest}>
          Latest
        </Button>
      )}
    </div>
  );
}
