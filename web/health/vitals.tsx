import type { ReactNode } from 'react';
import type { Health } from '../../api/types.ts';
import { incidentLink, spansLink } from '../data/links.ts';
import { Badge } from '../ui/badge.tsx';
import { Figures } from '../ui/facts.tsx';
import { ago, bytes, clock, count, number } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextLink, Toned } from '../ui/text.tsx';

function alarm(value: number, isBad: boolean): ReactNode {
  return isBad ? <Toned tone="bad">{number(value)}</Toned> : number(value);
}

export function Vitals({ health }: { health: Health }): ReactNode {
  const { temporal, stuckRounds, exporters, store, buckets } = health;
  const lost = exporters.reduce((sum, { failures }) => sum + failures, 0);
  const from = buckets[0];
  const figures = [
    {
      label: 'Workers alive',
      value: alarm(temporal.workers.length, temporal.workers.length === 0),
      note: <TextLink href={spansLink({ kind: 'activity', from })}>Their activities</TextLink>,
    },
    {
      label: 'Stuck rounds',
      value: alarm(stuckRounds.length, stuckRounds.length > 0),
      note: <TextLink href={spansLink({ kind: 'round', from })}>Rounds that have ended</TextLink>,
    },
    {
      label: 'Exporter failures, ever',
      value: alarm(lost, lost > 0),
      note: (
        <>
          {exporters.map(({ name, failures }) => `${name}: ${number(failures)}. `)}
          <TextLink href={spansLink({ from })}>Spans kept here</TextLink>
        </>
      ),
    },
    {
      label: 'Store size',
      value: bytes(store.bytes),
      note: (
        <>
          {count(store.incidents, 'incident')}, {count(store.entries, 'entry', 'entries')},{' '}
          <TextLink href={spansLink({})}>{count(store.spans, 'span')}</TextLink>
        </>
      ),
    },
  ];
  return (
    <Panel title="Now">
      <Figures figures={figures} />
    </Panel>
  );
}

export function StuckRounds({ rounds }: { rounds: Health['stuckRounds'] }): ReactNode {
  if (rounds.length === 0) return null;
  return (
    <Panel flush title="Stuck rounds">
      <Table label="Stuck rounds">
        <Head columns={['Incident', 'Why', 'Since', 'Spans']} />
        <tbody>
          {rounds.map(({ incidentId, name, round, since, reason, spans }) => (
            <tr key={incidentId}>
              <th scope="row">
                <TextLink href={incidentLink(incidentId, { tab: 'workflow', round })}>
                  {name}, round {round}
                </TextLink>
              </th>
              <td>{reason}</td>
              <td>{ago(since)}</td>
              <td>
                <TextLink href={spansLink(spans)}>List them</TextLink>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

export function Workers({ temporal: { workers, silentWorkers } }: Pick<Health, 'temporal'>): ReactNode {
  const all = [...workers, ...silentWorkers];
  if (all.length === 0) {
    return (
      <Panel title="Workers">
        <Muted>None is running.</Muted>
      </Panel>
    );
  }
  return (
    <Panel flush title="Workers">
      <Table label="Workers">
        <Head columns={['Process', 'State', '#Last sign of life']} />
        <tbody>
          {all.map(({ identity, lastPolledAt }, index) => (
            <tr key={`${identity} ${lastPolledAt}`}>
              <th scope="row">{identity}</th>
              <td>{index < workers.length ? <Badge tone="good">Alive</Badge> : <Badge tone="bad">Silent</Badge>}</td>
              <td data-number>
                {clock(lastPolledAt)} <Muted>{sinceOf(lastPolledAt)}</Muted>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

/** To the second, since a few of them tell a live worker from a dead one. */
function sinceOf(at: string): string {
  const seconds = Math.max(0, Math.round((Date.now() - Date.parse(at)) / 1_000));
  return seconds < 60 ? `${seconds} s ago` : ago(at);
}
