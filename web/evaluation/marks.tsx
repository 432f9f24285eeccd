import { Check, CircleHelp, Cpu, ListChecks, Sparkles, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CriterionResult, Estimate, Verdict } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';
import { percent } from '../ui/format.ts';
import { Muted } from '../ui/text.tsx';
import styles from './marks.module.css';
import type { Grader } from './run.ts';

const LOOKS = {
  pass: { tone: 'good', icon: Check },
  fail: { tone: 'bad', icon: X },
  unscored: { tone: 'warn', icon: CircleHelp },
} as const;

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <Badge {...LOOKS[verdict]}>{verdict}</Badge>;
}

export function JudgeBadge({ judge, judgeKind }: Pick<Grader, 'judge' | 'judgeKind'>): ReactNode {
  const model = (
    <Badge tone="accent" icon={Sparkles}>
      Judged by {judge}
    </Badge>
  );
  const badges = {
    rules: (
      <Badge icon={ListChecks} title={judge}>
        Rule checks, not a model: only forbidden phrases and refuted claims
      </Badge>
    ),
    local: (
      <Badge tone="accent" icon={Cpu} title={judge}>
        Judged by a small model on this machine
      </Badge>
    ),
    claude: model,
    openai: model,
  };
  return badges[judgeKind];
}

export const twoPlaces = (value: number): string => value.toFixed(2);

/** A figure over its 95% interval. */
export function Figure({ of, show = percent }: { of: Estimate | null; show?(value: number): string }): ReactNode {
  if (!of) return <Muted>–</Muted>;
  return (
    <span className={styles.figure}>
      {show(of.value)}{' '}
      <small>
        {show(of.low)} to {show(of.high)}
      </small>
    </span>
  );
}

export function Corrected({ failRate, reason }: CriterionResult['corrected']): ReactNode {
  return failRate ? <Figure of={failRate} /> : <small className={styles.reason}>{reason}</small>;
}

/** A rate as a dot, and its interval as a band, on a track that ends at `scale`. */
export function Interval({ of, scale }: { of: Estimate | null; scale: number }): ReactNode {
  if (!of) return null;
  const at = (share: number): string => `${(100 * share) / scale}%`;
  return (
    <span className={styles.track} data-clean={of.value === 0} aria-hidden>
      <i style={{ left: at(of.low), width: at(of.high - of.low) }} />
      <b style={{ left: at(of.value) }} />
    </span>
  );
}

/** The text as it is, with the first occurrence of each quote marked. */
export function Quoted({ text, quotes = [] }: { text: string; quotes?: string[] }): ReactNode {
  const ranges = quotes
    .map((quote) => ({ start: text.indexOf(quote), length: quote.length }))
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start);
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { start, length } of ranges) {
    if (start + length <= end) continue;
    const from = Math.max(start, end);
    parts.push(text.slice(end, from), <mark key={from}>{text.slice(from, start + length)}</mark>);
    end = start + length;
  }
  return (
    <p className={styles.output}>
      {parts}
      {text.slice(end)}
    </p>
  );
}
