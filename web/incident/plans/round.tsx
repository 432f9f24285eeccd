import type { ReactNode } from 'react';
import type { RoundSummary } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { Select } from '../../ui/field.tsx';
import { capital } from '../../ui/format.ts';
import { useIncident } from '../context.ts';

const OUTCOME_TONES = { committed: 'good', voided: 'neutral', escalated: 'warn' } as const;

export function OutcomeBadge({ outcome }: Pick<RoundSummary, 'outcome'>): ReactNode {
  return <Badge tone={outcome ? OUTCOME_TONES[outcome] : 'accent'}>{capital(outcome ?? 'under way')}</Badge>;
}

/** `blank` is the label of choosing no round. */
export function RoundSelect(props: {
  label: string;
  blank: string;
  value: number | null;
  onChange(round: number | null): void;
}): ReactNode {
  const { roundCount } = useIncident().state;
  const rounds = Array.from({ length: roundCount }, (_, index) => roundCount - index);
  return (
    <Select
      aria-label={props.label}
      blank={props.blank}
      choices={rounds.map((round) => ({ value: String(round), label: `Round ${round}` }))}
      value={props.value ?? ''}
      onChange={(value) => props.onChange(Number(value) || null)}
    />
  );
}
