import type { ReactNode } from 'react';
import type { Health } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';
import { count, duration, number, percent } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';

export function Objectives({ health: { objectives, judgeBacklog } }: { health: Health }): ReactNode {
  return (
    <Panel flush title="Objectives" hint="a burn rate over 1 misses the target">
      <Table label="Objectives">
        <Head columns={['Objective', 'State', '#Target', '#In this window', '#Burn rate']} />
        <tbody>
          {objectives.map(({ id, statement, target, met, missed, burnRate }) => (
            <tr key={id}>
              <th scope="row">{statement}</th>
              <td>
                {burnRate === null ? <Muted>Nothing yet</Muted> : <State isMet={met / (met + missed) >= target} />}
              </td>
              <td data-number>{percent(target)}</td>
              <td data-number>
                {burnRate === null ? '–' : `${percent(met / (met + missed))} of ${number(met + missed)}`}
              </td>
              <td data-number>{burnRate === null ? '–' : number(burnRate)}</td>
            </tr>
          ))}
          {judgeBacklog && <JudgeBacklog {...judgeBacklog} />}
        </tbody>
      </Table>
    </Panel>
  );
}

function JudgeBacklog({ rounds, oldestSeconds, allowedSeconds }: NonNullable<Health['judgeBacklog']>): ReactNode {
  return (
    <tr>
      <th scope="row">No round waits over {allowedSeconds / 60} minutes for the judge</th>
      <td>
        <State isMet={oldestSeconds <= allowedSeconds} when=" now" />
      </td>
      <td data-number>99% of the time</td>
      <td data-number>
        {rounds === 0
          ? 'None waits now'
          : `${count(rounds, 'round')} now, for up to ${duration(oldestSeconds * 1_000)}`}
      </td>
      <td data-number>–</td>
    </tr>
  );
}

function State({ isMet, when = '' }: { isMet: boolean; when?: string }): ReactNode {
  return <Badge tone={isMet ? 'good' : 'bad'}>{`${isMet ? 'Met' : 'Missed'}${when}`}</Badge>;
}
