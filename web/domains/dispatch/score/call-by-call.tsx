import { type ReactNode, useState } from 'react';
import type { CallFate, Scoreboard } from '../../../../api/types.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { Panel } from '../../../ui/layout.tsx';
import { Head, Table } from '../../../ui/table.tsx';
import { Muted } from '../../../ui/text.tsx';
import { stopwatch } from '../words.ts';
import styles from './score.module.css';

const SHOWN = 25;

export function CallByCall({ board: { fleet, dispatcher } }: { board: Scoreboard }): ReactNode {
  const [all, setAll] = useState(false);
  const theirs = new Map(dispatcher.calls.map((call) => [call.evidenceId, call]));
  const pairs = fleet.calls.map((call) => ({ call, other: theirs.get(call.evidenceId) }));
  const cut = !all && pairs.length > SHOWN;
  const rows = cut ? pairs.toSorted((a, b) => gapOf(b.call, b.other) - gapOf(a.call, a.other)).slice(0, SHOWN) : pairs;
  const longest = Math.max(1, ...rows.flatMap(({ call, other }) => [call.allSeconds ?? 0, other?.allSeconds ?? 0]));
  const real = fleet.calls.some(({ recordedSeconds }) => recordedSeconds !== null);
  return (
    <Panel
      flush
      title="Call by call"
      hint={`the wait until every unit needed had come${cut ? `; the ${SHOWN} that differ most` : ''}`}
      actions={cut && <Button onClick={() => setAll(true)}>Show all {pairs.length}</Button>}
    >
      <Table label="Call by call">
        <Head
          columns={[
            'Call',
            '#Came at minute',
            'Fleet',
            'Dispatcher',
            ...(real ? ['#First unit', '#First unit in the imported file'] : []),
          ]}
        />
        <tbody>
          {rows.map(({ call, other }) => (
            <tr key={call.evidenceId}>
              <th scope="row">{call.label}</th>
              <td data-number>{Math.floor(call.receivedSeconds / 60)}</td>
              <Wait call={call} longest={longest} side="fleet" />
              <Wait call={other} longest={longest} side="dispatcher" />
              {real && <Time seconds={call.firstSeconds} />}
              {real && <Time seconds={call.recordedSeconds} />}
            </tr>
          ))}
        </tbody>
      </Table>
      {pairs.length === 0 && <p className={styles.caveat}>No real call has come in yet.</p>}
    </Panel>
  );
}

/** A call that one side abandoned differs most of all. */
function gapOf(call: CallFate, other: CallFate | undefined): number {
  if ((call.fate === 'abandoned') !== (other?.fate === 'abandoned')) return Number.MAX_SAFE_INTEGER;
  return Math.abs((call.allSeconds ?? 0) - (other?.allSeconds ?? 0));
}

function Time({ seconds }: { seconds: number | null }): ReactNode {
  return <td data-number>{seconds === null ? '–' : stopwatch(seconds)}</td>;
}

function Wait({ call, longest, side }: { call: CallFate | undefined; longest: number; side: string }): ReactNode {
  const seconds = call?.allSeconds ?? null;
  return (
    <td className={styles.wait} data-side={side}>
      {call?.fate === 'abandoned' && <Badge tone="bad">Closed unserved</Badge>}
      {call?.fate !== 'abandoned' && seconds === null && <Muted>Waiting</Muted>}
      {call?.fate !== 'abandoned' && seconds !== null && (
        <div>
          {stopwatch(seconds)}
          <i style={{ width: `${(100 * seconds) / longest}%` }} />
        </div>
      )}
    </td>
  );
}
