import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Health } from '../../api/types.ts';
import { spansLink } from '../data/links.ts';
import { number } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, Toned } from '../ui/text.tsx';
import { timeOrDash } from './trends.tsx';

export function TurnLatency({ turns }: Pick<Health['latency'], 'turns'>): ReactNode {
  if (turns.length === 0) return null;
  return (
    <Panel flush title="Turn latency" hint={turns.length < 50 ? 'slowest first' : 'the 50 slowest'}>
      <Table label="Turn latency">
        <Head columns={['Agent', 'Model', '#Turns', '#Failed', '#Median', '#95th percentile']} />
        <tbody>
          {turns.map(({ agent, agentKind, model, count, failed, p50Ms, p95Ms, spans }) => (
            <tr key={`${agent} ${agentKind} ${model}`}>
              <th scope="row">
                <Link href={spansLink({ ...spans, sort: 'duration' })} prefetch={false} data-row>
                  {agent}
                </Link>
              </th>
              <td>{model ?? <Muted>None ({agentKind})</Muted>}</td>
              <td data-number>{number(count)}</td>
              <td data-number>
                <Toned tone={failed > 0 ? 'bad' : 'neutral'}>{number(failed)}</Toned>
              </td>
              <td data-number>{timeOrDash(p50Ms)}</td>
              <td data-number>{timeOrDash(p95Ms)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
