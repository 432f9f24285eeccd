'use client';

import { parseAsString, useQueryState, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { CriterionResult, EvaluationOverview, EvaluationRun, RunComparison } from '../../api/types.ts';
import { usePages } from '../data/read.ts';
import { number } from '../ui/format.ts';
import { Columns, Panel, Scroll, Stack } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';
import { ChancePanel, DifferencesPanel } from './differences.tsx';
import { Frame, RunPicker } from './frame.tsx';
import styles from './list.module.css';
import { Corrected, Figure, JudgeBadge, twoPlaces } from './marks.tsx';
import { type RunChoice, useRunChoice, useRuns } from './run.ts';

const TO = { toSource: parseAsString, toPolicy: parseAsString, toJudge: parseAsString, toIncident: parseAsString };

export function ComparePage(): ReactNode {
  return (
    <Frame section="/evaluation/compare">
      <Loaded query={useRuns()}>{({ runs }) => <Comparison runs={runs} />}</Loaded>
    </Frame>
  );
}

function Comparison({ runs }: { runs: EvaluationRun[] }): ReactNode {
  const [from, setFrom] = useRunChoice();
  const [to, setTo] = useQueryStates(TO, { history: 'push' });
  // Until one is chosen, the second run is the newest that is not the server's own.
  const [own, newest = own] = runs;
  const after: RunChoice = Object.values(to).some(Boolean)
    ? { source: to.toSource, policy: to.toPolicy, judge: to.toJudge, incident: to.toIncident }
    : { source: newest?.source, policy: newest?.policy, judge: newest?.judge };
  const asked = ({ source, policy, judge, incident }: RunChoice) => ({
    toSource: source,
    toPolicy: policy,
    toJudge: judge,
    toIncident: incident,
  });
  const [criterion, setCriterion] = useQueryState('criterion');
  const pages = usePages<RunComparison>('/evaluation/comparison', {
    ...from,
    ...asked(after),
    include: 'all',
    criterion,
  });
  const [first] = pages.data ?? [];
  return (
    <Scroll>
      <Stack>
        <Columns>
          <Side title="Before" overview={first?.before}>
            <RunPicker label="Before" value={from} onChange={setFrom} />
          </Side>
          <Side title="After" overview={first?.after}>
            <RunPicker label="After" value={after} onChange={(run) => setTo(asked(run))} />
          </Side>
        </Columns>
        <Loaded query={{ ...pages, data: first }}>
          {(comparison) => (
            <>
              <Criteria {...comparison} />
              <ChancePanel tests={comparison.tests} />
              <DifferencesPanel comparison={comparison} pages={pages} criterion={criterion} onFilter={setCriterion} />
            </>
          )}
        </Loaded>
      </Stack>
    </Scroll>
  );
}

function Side(props: { title: string; overview: EvaluationOverview | undefined; children: ReactNode }): ReactNode {
  const { title, overview, children } = props;
  const coverage = Object.entries(overview?.coverage ?? {}).map(([state, amount]) => `${number(amount)} ${state}`);
  return (
    <Panel title={title} hint={overview?.run.policy} actions={overview && <JudgeBadge {...overview.run} />}>
      <Stack gap={2}>
        {children}
        <Muted>{coverage.join(' · ')}</Muted>
      </Stack>
    </Panel>
  );
}

const COLUMNS = ['Fail rate', 'Corrected', 'Unscored', 'Balanced accuracy'].flatMap((name) => [
  `#${name} before`,
  `#${name} after`,
]);

function Criteria({ before, after }: RunComparison): ReactNode {
  const ids = [...new Set([...before.criteria, ...after.criteria].map(({ criterion }) => criterion))];
  const both = (id: string, show: (result: CriterionResult) => ReactNode): ReactNode =>
    Object.entries({ before, after }).map(([side, { criteria }]) => {
      const result = criteria.find(({ criterion }) => criterion === id);
      return (
        <td key={side} data-number>
          {result ? show(result) : <Muted>not in the policy</Muted>}
        </td>
      );
    });
  return (
    <Panel title="Side by side" hint="With 95% intervals" flush>
      <Table label="Side by side">
        <Head columns={['Criterion', ...COLUMNS]} />
        <tbody>
          {ids.map((id) => (
            <tr key={id}>
              <th scope="row" className={styles.short}>
                <strong>{id}</strong>
              </th>
              {both(id, ({ failRate }) => (
                <Figure of={failRate} />
              ))}
              {both(id, ({ corrected }) => (
                <Corrected {...corrected} />
              ))}
              {both(id, ({ unscored }) => number(unscored))}
              {both(id, ({ agreement }) => (
                <Figure of={agreement?.balancedAccuracy ?? null} show={twoPlaces} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
