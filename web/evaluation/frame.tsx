import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { EvaluationRun, IncidentList } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { withQuery } from '../data/request.ts';
import { Page } from '../shell/page.tsx';
import { Select } from '../ui/field.tsx';
import { Tabs } from '../ui/tabs.tsx';
import styles from './frame.module.css';
import { judgeName, type RunChoice, sourceName, useRunChoice, useRuns } from './run.ts';

const SECTIONS = [
  { value: '/evaluation', label: 'Overview' },
  { value: '/evaluation/verdicts', label: 'Verdicts' },
  { value: '/evaluation/label', label: 'Label' },
  { value: '/evaluation/compare', label: 'Compare' },
  { value: '/evaluation/sets', label: 'Case sets' },
] as const;

const LISTED_INCIDENTS = 100;

interface FrameProps {
  section: (typeof SECTIONS)[number]['value'];
  agentKinds?: string[];
  children: ReactNode;
}

/** The chosen run goes along from one section to the next. */
export function Frame({ section, agentKinds = [], children }: FrameProps): ReactNode {
  const router = useRouter();
  const [run] = useRunChoice();
  return (
    <Page title="Evaluation" agentKinds={agentKinds}>
      <Tabs
        label="Parts of the evaluation"
        look="line"
        tabs={SECTIONS}
        value={section}
        onChange={(path) => router.push(withQuery(path, run))}
      />
      {children}
    </Page>
  );
}

interface PickerProps {
  label?: string;
  value: RunChoice;
  onChange(run: Required<RunChoice>): void;
}

export function RunPicker({ label = 'Run', value, onChange }: PickerProps): ReactNode {
  const { runs = [], more = false } = useRuns().data ?? {};
  const incidents = useRead<IncidentList>('/incidents', { limit: LISTED_INCIDENTS }).data?.incidents ?? [];
  const { source = null, policy = null, judge = null, incident = null } = value;
  const isChosen = (run: EvaluationRun): boolean =>
    run.source === (source ?? 'incidents') &&
    run.policy === (policy ?? run.policy) &&
    run.judge === (judge ?? run.judge);
  const ids = [...new Set([...incidents.map(({ id }) => id), ...(incident ? [incident] : [])])];
  const chosen = String(runs.findIndex(isChosen));
  // A picker whose value is not among its choices would show the first, as if that were the run on the page.
  const unlisted = [sourceName(source ?? 'incidents'), judge, policy].filter(Boolean).join(' · ');
  const choices = [
    ...(chosen === '-1' ? [{ value: chosen, label: unlisted }] : []),
    ...runs.map((run, index) => ({
      value: String(index),
      label: `${sourceName(run.source)} · ${judgeName(run)} · ${run.policy}`,
    })),
    ...(more ? [{ value: 'older', label: 'Older runs are not listed' }] : []),
  ];
  const choose = (index: string): void => {
    const run = runs[Number(index)];
    if (run) onChange({ source: run.source, policy: run.policy, judge: run.judge, incident: null });
  };
  return (
    <span className={styles.picker}>
      <Select aria-label={label} choices={choices} value={chosen} onChange={choose} />
      {((source ?? 'incidents') === 'incidents' || incident) && (
        <Select
          aria-label={`${label}: incident`}
          blank="All incidents"
          choices={ids.map((id) => ({ value: id, label: id }))}
          value={incident ?? ''}
          onChange={(id) => onChange({ source, policy, judge, incident: id || null })}
        />
      )}
    </span>
  );
}

interface FilterProps {
  label: string;
  values: string[];
  value: string | null;
  onChange(value: string | null): void;
}

/** A filter that applies always shows, even in a run that has no such value. */
export function Filter({ label, values, value, onChange }: FilterProps): ReactNode {
  const all = value && !values.includes(value) ? [value, ...values] : values;
  if (all.length === 0) return null;
  return (
    <Select
      aria-label={label}
      blank={`Any ${label.toLowerCase()}`}
      choices={all.map((choice) => ({ value: choice, label: choice }))}
      value={value ?? ''}
      onChange={(choice) => onChange(choice || null)}
    />
  );
}
