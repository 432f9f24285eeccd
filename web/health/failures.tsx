import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import type { FailureSeries, Health } from '../../api/types.ts';
import { spansLink } from '../data/links.ts';
import { Bars } from '../ui/bars.tsx';
import { count, number, percent } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextButton, Toned } from '../ui/text.tsx';
import { barsOf } from './buckets.ts';
import styles from './failures.module.css';

/** The worst come first. */
const SHOWN = 5;

interface FailuresProps {
  by: string;
  series: FailureSeries[];
  health: Health;
  /** What to say if there is no series. */
  none: string;
}

export function Failures({ by, series, health, none }: FailuresProps): ReactNode {
  const [all, setAll] = useState(false);
  const title = `Failures by ${by.toLowerCase()}`;
  if (series.length === 0) {
    return (
      <Panel title={title}>
        <Muted>{none}</Muted>
      </Panel>
    );
  }
  const toggle = series.length > SHOWN && (
    <TextButton onClick={() => setAll(!all)}>{all ? 'Show fewer' : `Show all ${series.length}`}</TextButton>
  );
  return (
    <Panel flush title={title} actions={toggle}>
      <div className={styles.failures}>
        <Table label={title}>
          <Head columns={[by, 'Over time', '#Failed', '#Of', '#Rate']} />
          <tbody>
            {series.slice(0, all ? undefined : SHOWN).map((one) => (
              <Series key={one.key} series={one} health={health} />
            ))}
          </tbody>
        </Table>
      </div>
    </Panel>
  );
}

function Series({ series, health }: { series: FailureSeries; health: Health }): ReactNode {
  const { key, unit, failed, total, spans } = series;
  const bars = barsOf(health, series, (point) => ({
    whole: point.total,
    part: point.failed,
    title: `${number(point.failed)} of ${count(point.total, unit)} failed`,
  }));
  return (
    <tr>
      <th scope="row">
        <Link href={spansLink(spans)} prefetch={false} data-row>
          {key}
        </Link>
      </th>
      <td>
        <Bars bars={bars} tone="bad" />
      </td>
      <td data-number>{number(failed)}</td>
      <td data-number>{count(total, unit)}</td>
      <td data-number>
        <Toned tone={failed > 0 ? 'bad' : 'neutral'}>{percent(failed / total)}</Toned>
      </td>
    </tr>
  );
}
