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
  const runs = useRuns().data?.runs ?? [];
  const incidents = useRead<IncidentList>('/incidents', { limit: LISTED_INCIDENTS }).data?.incidents ?? [];
  const { source = null, policy = null, judge = null, incident = null } = value;
  const isChosen = (run: EvaluationRun): boolean =>
    run.source === (source ?? 'incidents') &&
    run.policy === (policy ?? run.policy) &&
    run.judge === (judge ?? run.judge);
  const ids = [...new Set([...incidents.map(({ id }) => id), ...(incident ? [incident] : [])])];
  const choose = (index: string): void => {
    const run = runs[Number(index)];
    if (run) onChange({ source: run.source, policy: run.policy, judge: run.judge, incident: null });
  };
  return (
    <span className={styles.picker}>
      <Select
        aria-label={label}
        choices={runs.map((run, index) => ({
          value: String(index),
          label: `${sourceName(run.source)} · ${judgeName(run)} · ${run.policy}`,
        }))}
        value={String(runs.findIndex(isChosen))}
        onChange={choose}
      />
      {(source ?? 'incidents') === 'incidents' && (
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
