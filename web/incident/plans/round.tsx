import { type ReactNode, useState } from 'react';
import type { RoundSummary } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { Select } from '../../ui/field.tsx';
import { capital } from '../../ui/format.ts';
import { useIncident } from '../context.ts';

const OUTCOME_TONES = { committed: 'good', voided: 'neutral', escalated: 'warn' } as const;

export function OutcomeBadge({ outcome }: Pick<RoundSummary, 'outcome'>): ReactNode {
  return <Badge tone={outcome ? OUTCOME_TONES[outcome] : 'accent'}>{capital(outcome ?? 'under way')}</Badge>;
}

/** Hundreds of options are slow to draw, so the rest wait until the list is used. */
const ROUNDS_AT_FIRST = 20;

/** `blank` is the label of choosing no round. */
export function RoundSelect(props: {
  label: string;
  blank: string;
  value: number | null;
  onChange(round: number | null): void;
}): ReactNode {
  const { roundCount } = useIncident().state;
  const [used, setUsed] = useState(false);
  const rounds = Array.from({ length: roundCount }, (_, index) => roundCount - index).filter(
    (round, index) => used || index < ROUNDS_AT_FIRST || round === props.value,
  );
  return (
    <Select
      aria-label={props.label}
      blank={props.blank}
      choices={rounds.map((round) => ({ value: String(round), label: `Round ${round}` }))}
      value={props.value ?? ''}
      onPointerDown={() => setUsed(true)}
      onFocus={() => setUsed(true)}
      onChange={(value) => props.onChange(Number(value) || null)}
    />
  );
}
