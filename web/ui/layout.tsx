import clsx from 'clsx';
import { type ReactNode, useId } from 'react';
import styles from './layout.module.css';

type Children = { children: ReactNode };
type Gap = { gap?: 1 | 2 | 3 | 4 };

export function Stack({ gap = 4, children }: Children & Gap): ReactNode {
  return <div className={clsx(styles.stack, styles[`gap${gap}`])}>{children}</div>;
}

/** Side by side, wrapping when there is no room. */
export function Row({ gap = 2, children }: Children & Gap): ReactNode {
  return <div className={clsx(styles.row, styles[`gap${gap}`])}>{children}</div>;
}

/** Pushes what follows it in a row to the far end. */
export function Spacer(): ReactNode {
  return <span className={styles.spacer} />;
}

/** As many equal columns as fit. */
export function Columns({ children }: Children): ReactNode {
  return <div className={styles.columns}>{children}</div>;
}

/** Takes the height that is left, and scrolls. `flush` leaves out the padding. */
export function Scroll({ flush = false, children }: Children & { flush?: boolean }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={clsx(styles.scroll, !flush && styles.padded)} tabIndex={0}>
      {children}
    </div>
  );
}

interface SplitProps extends Children {
  side: ReactNode;
  label: string;
  /** Gives the side pane half of the room. */
  even?: boolean;
}

/** Two panes that take the height that is left. At tablet width the side pane goes below. */
export function Split({ side, label, even = false, children }: SplitProps): ReactNode {
  return (
    <div className={clsx(styles.split, even && styles.even)}>
      <div className={styles.pane}>{children}</div>
      <section className={clsx(styles.pane, styles.side)} aria-label={label}>
        {side}
      </section>
    </div>
  );
}

export function Toolbar({ children }: Children): ReactNode {
  return <div className={styles.toolbar}>{children}</div>;
}

interface PanelProps extends Children {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  /** Leaves out the padding, for a table or a picture. */
  flush?: boolean;
}

export function Panel({ title, hint, actions, flush = false, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section className={styles.panel} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {hint && <span className={styles.hint}>{hint}</span>}
        <Spacer />
        {actions}
      </header>
      <div className={clsx(!flush && styles.body)}>{children}</div>
    </section>
  );
}
