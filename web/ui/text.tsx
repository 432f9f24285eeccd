import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import styles from './text.module.css';
import { type Tone, toned } from './tone.ts';

type Children = { children: ReactNode };

export function Muted({ children }: Children): ReactNode {
  return <span className={styles.muted}>{children}</span>;
}

export function Toned({ tone, children }: Children & { tone: Tone }): ReactNode {
  return <span className={clsx(styles.toned, toned(tone))}>{children}</span>;
}

/** For screen readers only. */
export function Unseen({ children }: Children): ReactNode {
  return <span className={styles.unseen}>{children}</span>;
}

export function TextLink(props: ComponentProps<typeof Link>): ReactNode {
  return <Link className={styles.link} prefetch={false} {...props} />;
}

/** For a link that stays on its page, and so needs no router. */
export function PlainLink(props: ComponentProps<'a'>): ReactNode {
  return <a className={styles.link} {...props} />;
}

export function TextButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={styles.link} {...props} />;
}

/** Long text exactly as it was written, such as a prompt. */
export function Verbatim({ children }: Children): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre className={styles.verbatim} tabIndex={0}>
      {children}
    </pre>
  );
}
