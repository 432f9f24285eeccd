import type { ReactNode } from 'react';
import type { EvaluationOverview } from '../../api/types.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { count, list, number } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { TextLink } from '../ui/text.tsx';
import styles from './list.module.css';
import { Figure, twoPlaces } from './marks.tsx';
import { outputLink } from './run.ts';

export function EvaluatorsPanel({ run, betweenEvaluators, disputes }: EvaluationOverview): ReactNode {
  if (betweenEvaluators.length === 0) return null;
  return (
    <Panel title="Agreement between evaluators" hint="On the outputs that both labelled, with 95% intervals" flush>
      <Table label="Agreement between evaluators">
        <Head columns={['Criterion', 'Evaluators', '#Both labelled', '#Agreed', '#Agreement', '#Kappa']} />
        <tbody>
          {betweenEvaluators.map(({ criterion, evaluators, shared, agreed, agreement, kappa }) => (
            <tr key={JSON.stringify([criterion, evaluators])}>
              <th scope="row">
                <strong>{criterion}</strong>
              </th>
              <td className={styles.name}>{list(evaluators)}</td>
              <td data-number>{number(shared)}</td>
              <td data-number>{number(agreed)}</td>
              <td data-number>
                <Figure of={agreement} show={twoPlaces} />
              </td>
              <td data-number>
                <Figure of={kappa} show={twoPlaces} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {disputes.length > 0 && (
        <div className={styles.note}>
          <Disclosure label={`${count(disputes.length, 'even split')}, where no label counts`}>
            <ul>
              {disputes.map(({ outputId, name, criterion }) => (
                <li key={`${outputId} ${criterion}`}>
                  <TextLink href={outputLink(outputId, run)}>{name}</TextLink> {criterion}
                </li>
              ))}
            </ul>
          </Disclosure>
        </div>
      )}
    </Panel>
  );
}
