import type { ReactNode } from 'react';
import type { Coverage } from '../../api/types.ts';
import { Figures } from '../ui/facts.tsx';
import { number } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { type Tone, toned } from '../ui/tone.ts';
import styles from './coverage.module.css';

const STATES: { state: keyof Coverage; label: string; note: string; tone: Tone }[] = [
  { state: 'judged', label: 'Judged', note: 'One verdict or more', tone: 'good' },
  { state: 'unscored', label: 'Unscored', note: 'No verdict could be had', tone: 'warn' },
  { state: 'pending', label: 'Pending', note: 'Not yet judged', tone: 'accent' },
  { state: 'skipped', label: 'Skipped', note: 'Left out of the sample', tone: 'neutral' },
];

export function CoveragePanel({ coverage }: { coverage: Coverage }): ReactNode {
  const figures = STATES.map(({ state, label, note, tone }) => ({
    label,
    value: number(coverage[state]),
    note: (
      <>
        <i className={`${styles.dot} ${toned(tone)}`} /> {note}
      </>
    ),
  }));
  return (
    <Panel title="Coverage">
      <Stack gap={3}>
        <Figures figures={[{ label: 'Produced', value: number(coverage.produced), note: 'Outputs' }, ...figures]} />
        <div className={styles.bar} aria-hidden>
          {STATES.filter(({ state }) => coverage[state] > 0).map(({ state, tone }) => (
            <i key={state} className={toned(tone)} style={{ flexGrow: coverage[state] }} />
          ))}
        </div>
      </Stack>
    </Panel>
  );
}
