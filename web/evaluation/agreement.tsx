import { Tags } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CriterionResult } from '../../api/types.ts';
import { withQuery } from '../data/request.ts';
import { LinkButton } from '../ui/button.tsx';
import { number } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { EvaluatorsPanel } from './evaluators.tsx';
import { Figure, twoPlaces } from './marks.tsx';
import { type RunChoice, useOverview } from './run.ts';

const LABELS = [
  { value: '', label: 'All labels' },
  { value: 'blind', label: 'Blind only' },
];

const COLUMNS = ['#Labelled', '#Missed', '#Unscored', '#Recall', '#False alarms', '#Balanced accuracy', '#Kappa'];

export function AgreementPanel({ run }: { run: RunChoice }): ReactNode {
  const [labels, setLabels] = useState('');
  const overview = useOverview({ ...run, ...(labels && { labels }) });
  return (
    <>
      <Panel
        title="Agreement with labels"
        hint={labels ? 'With 95% intervals' : 'Labels given with the verdict in sight are no random sample'}
        actions={<Tabs label="Which labels count" tabs={LABELS} value={labels} onChange={setLabels} />}
        flush
      >
        <Loaded query={overview}>{({ criteria }) => <Agreements criteria={criteria} run={run} />}</Loaded>
      </Panel>
      {overview.data && <EvaluatorsPanel {...overview.data} />}
    </>
  );
}

function Agreements({ criteria, run }: { criteria: CriterionResult[]; run: RunChoice }): ReactNode {
  const rows = criteria.flatMap(({ criterion, agreement }) => (agreement ? [{ criterion, ...agreement }] : []));
  if (rows.length === 0) {
    const start = <LinkButton href={withQuery('/evaluation/label', run)}>Label a sample</LinkButton>;
    return (
      <Empty icon={Tags} title="Nobody knows yet how far to trust this judge" action={start}>
        Label some outputs without seeing its verdicts, and its recall and false alarms show here.
      </Empty>
    );
  }
  return (
    <Table label="Agreement with labels">
      <Head columns={['Criterion', ...COLUMNS]} />
      <tbody>
        {rows.map(({ criterion, labelled, missed, unscored, recall, falseAlarmRate, balancedAccuracy, kappa }) => (
          <tr key={criterion}>
            <th scope="row">
              <strong>{criterion}</strong>
            </th>
            <td data-number>{number(labelled)}</td>
            <td data-number>{number(missed)}</td>
            <td data-number>{number(unscored)}</td>
            {Object.entries({ recall, falseAlarmRate, balancedAccuracy, kappa }).map(([name, estimate]) => (
              <td key={name} data-number>
                <Figure of={estimate} show={twoPlaces} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
