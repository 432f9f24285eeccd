import clsx from 'clsx';
import { ListTree } from 'lucide-react';
import Link from 'next/link';
import { memo, type ReactNode } from 'react';
import type { Entry } from '../../../api/types.ts';
import { turnLink } from '../../data/links.ts';
import { clock } from '../../ui/format.ts';
import { toned } from '../../ui/tone.ts';
import { Avatar } from '../agent.tsx';
import { useIncident } from '../context.ts';
import { ViewLink } from '../view.tsx';
import styles from './entry-row.module.css';
import { tell } from './telling.tsx';

export const EntryRow = memo(function EntryRow({
  entry,
  picked = false,
}: {
  entry: Entry;
  picked?: boolean;
}): ReactNode {
  const incident = useIncident();
  const { turn, icon: Icon, tone = 'neutral', weight, title, body } = tell(entry, incident);
  return (
    <article
      className={clsx(styles.row, toned(tone), weight && styles[weight], tone !== 'neutral' && styles.marked)}
      aria-current={picked}
      aria-label={`Entry ${entry.seq}`}
      tabIndex={-1}
      data-row
    >
      <span className={styles.mark}>{turn ? <Avatar agent={turn.agent} /> : Icon && <Icon />}</span>
      <div className={styles.words}>
        <div>{title}</div>
        <div className={styles.body}>{body}</div>
      </div>
      {turn && (
        <Link
          href={turnLink(incident.state.id, turn)}
          prefetch={false}
          className={styles.trace}
          title="Open the trace of this turn"
        >
          <ListTree /> Trace
        </Link>
      )}
      <ViewLink
        to={{ seq: entry.seq, entry: null }}
        className={styles.when}
        title={`Show everything as it stood at entry ${entry.seq}`}
      >
        <time dateTime={entry.at}>{clock(entry.at)}</time>
      </ViewLink>
    </article>
  );
});
