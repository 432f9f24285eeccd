import type { ReactNode } from 'react';
import type { DispatchPicture } from '../../../api/types.ts';
import { Badge } from '../../ui/badge.tsx';
import { capital, list } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Head, Table } from '../../ui/table.tsx';
import { Muted } from '../../ui/text.tsx';
import { SEVERITY_TONES, stopwatch } from './words.ts';

/** All that the map shows of calls, in words. */
export function OpenCalls({ picture: { calls, units } }: { picture: DispatchPicture }): ReactNode {
  if (calls.length === 0) return null;
  return (
    <Panel flush title="Open calls">
      <Table label="Open calls">
        <Head columns={['Call', 'Severity', 'Not yet confirmed', 'Units', '#Open for']} />
        <tbody>
          {calls.map(({ id, label, severity, real, needs, waitedSeconds }) => (
            <tr key={id}>
              <th scope="row">
                <strong>{id}</strong> {label} {!real && <Badge title="The fleet is not told">False call</Badge>}
              </th>
              <td>
                <Badge tone={SEVERITY_TONES[severity]}>{capital(severity)}</Badge>
              </td>
              <td>{capital(list(needs))}</td>
              <td>{list(units.filter(({ call }) => call === id).map((unit) => unit.id)) || <Muted>None</Muted>}</td>
              <td data-number>{stopwatch(waitedSeconds)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
