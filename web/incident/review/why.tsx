import type { ReactNode } from 'react';
import type { BriefingStatement, Explanation } from '../../../api/types.ts';
import { amount, elapsed, shortHash } from '../../ui/format.ts';
import { Panel, Stack } from '../../ui/layout.tsx';
import { Head, Table } from '../../ui/table.tsx';
import { Muted } from '../../ui/text.tsx';
import { Statements } from '../brief/statements.tsx';
import { toEntry, ViewLink } from '../view.tsx';

export function WhyThisPlan({ explanation }: { explanation: Explanation }): ReactNode {
  const { seq, planHash, summary, consent, evidence, lost, concessions, disclosures, figures, replacedAt } =
    explanation;
  const parts: [string, BriefingStatement[]][] = [
    ['The plan', [{ text: summary, entries: [seq] }, consent]],
    ['What led to it', evidence],
    ['The plans that lost', lost],
    ['Who conceded what', concessions],
    ['What was disclosed', disclosures],
  ];
  const hint = `at ${elapsed(explanation.timeSeconds)}, state version ${explanation.stateVersion}`;
  return (
    <Panel title={`Why plan ${shortHash(planHash)}`} hint={hint}>
      <Stack gap={3}>
        <div>
          {parts.map(
            ([title, statements]) =>
              statements.length > 0 && <Statements key={title} title={title} statements={statements} />,
          )}
        </div>
        <Table label="The forecast, and what happened">
          <Head columns={['Figure', '#Forecast', '#Happened']} />
          <tbody>
            {figures.map(({ label, unit, forecast, realised }) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                <td data-number>{amount(forecast, unit)}</td>
                <td data-number>{realised === null ? <Muted>not known</Muted> : amount(realised, unit)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
        {replacedAt !== null && (
          <Muted>
            <ViewLink to={toEntry(replacedAt)}>Another plan</ViewLink> took its place, so what happened is not down to
            this one alone.
          </Muted>
        )}
      </Stack>
    </Panel>
  );
}
