import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import styles from './bars.module.css';
import { type Tone, toned } from './tone.ts';

export interface Bar {
  /** Drawn pale. */
  whole: number;
  /** Drawn solid, in front of the whole. */
  part: number;
  title: string;
  href: string;
}

interface BarsProps {
  bars: Bar[];
  tone?: Tone;
  /** What the first bar, the part and the whole stand for. Without them it is small enough for a table's cell. */
  captions?: { start: string; part: string; whole: string };
}

/** Figures over time. It is for the eye and the pointer, so the totals and a link must stand beside it as text. */
export function Bars({ bars, tone = 'accent', captions }: BarsProps): ReactNode {
  const most = Math.max(...bars.map(({ whole }) => whole));
  const heightOf = (value: number): { height: string } => ({
    height: value > 0 ? `max(2px, ${(100 * value) / most}%)` : '0',
  });
  return (
    <div className={clsx(styles.chart, toned(tone), !captions && styles.small)} aria-hidden>
      <div className={styles.bars}>
        {bars.map(({ whole, part, title, href }) =>
          whole > 0 ? (
            <Link key={href} href={href} title={title} prefetch={false} tabIndex={-1}>
              <i style={heightOf(whole)} />
              <b style={heightOf(part)} />
            </Link>
          ) : (
            <span key={href} />
          ),
        )}
      </div>
      {captions && (
        <p className={styles.captions}>
          <span>{captions.start}</span>
          <span>
            <b /> {captions.part} <i /> {captions.whole}
          </span>
          <span>now</span>
        </p>
      )}
    </div>
  );
}
