import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { ArrowRight, GitCompareArrows } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { PairedTest, RunComparison, Verdict } from '../../api/types.ts';
import { Badge } from '../ui/badge.tsx';
import { count, number } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Empty } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';
import { Filter } from './frame.tsx';
import styles from './list.module.css';
import { VerdictBadge } from './marks.tsx';
import { outputLink } from './run.ts';

export function ChancePanel({ tests }: { tests: PairedTest[] }): ReactNode {
  return (
    <Panel title="Is it beyond chance?" hint="McNemar's exact test, on outputs that both runs passed or failed" flush>
      <Table label="Is it beyond chance?">
        <Head columns={['Criterion', '#Pairs', '#Left out as unscored', '#Fixed', '#Worse', '#p', 'Difference']} />
        <tbody>
          {tests.map((test) => (
            <tr key={test.criterion}>
              <th scope="row" className={styles.short}>
                <strong>{test.criterion}</strong>
              </th>
              {(['pairs', 'unscored', 'fixed', 'worse'] as const).map((field) => (
                <td key={field} data-number>
                  {number(test[field])}
                </td>
              ))}
              <td data-number>
                {test.pValue === null ? <Muted>–</Muted> : test.pValue < 0.001 ? '< 0.001' : test.pValue.toFixed(3)}
              </td>
              <td>
                <Finding {...test} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function Finding({ beyondChance, fixed, worse }: PairedTest): ReactNode {
  if (beyondChance === null) return <Muted>No pair to test</Muted>;
  if (!beyondChance) return fixed + worse === 0 ? 'None among the pairs' : 'Could be chance';
  return worse > fixed ? (
    <Badge tone="bad">More failures, beyond chance</Badge>
  ) : (
    <Badge tone="good">Fewer failures, beyond chance</Badge>
  );
}

interface DifferencesProps {
  comparison: RunComparison;
  pages: UseInfiniteQueryResult<RunComparison[]>;
  criterion: string | null;
  onFilter(criterion: string | null): void;
}

export function DifferencesPanel({ comparison, pages, criterion, onFilter }: DifferencesProps): ReactNode {
  const { before, after, paired, changed, onlyBefore, onlyAfter, tests } = comparison;
  const changes = pages.data?.flatMap((page) => page.changes) ?? [];
  const hint = [
    `${number(changed)} of ${count(paired, 'pair')}`,
    ...(onlyBefore > 0 ? [`${number(onlyBefore)} only before`] : []),
    ...(onlyAfter > 0 ? [`${number(onlyAfter)} only after`] : []),
  ];
  const filter = (
    <Filter label="Criterion" values={tests.map((test) => test.criterion)} value={criterion} onChange={onFilter} />
  );
  const sameness = criterion ? `The runs do not differ on ${criterion}` : 'The runs agree on every verdict';
  const linkOf = ({ before: was, beforeId, afterId }: (typeof changes)[number]): string =>
    was === 'fail' || afterId === null ? outputLink(beforeId ?? '', before.run) : outputLink(afterId, after.run);
  return (
    <Panel title="Verdicts that differ" hint={hint.join(' · ')} actions={filter} flush>
      {changes.length === 0 ? (
        <Empty
          icon={GitCompareArrows}
          title={paired + onlyBefore + onlyAfter > 0 ? sameness : 'Neither run has a verdict'}
        >
          <code>muster eval</code> makes another run with <code>--policy</code>, <code>--judge</code> or{' '}
          <code>--rerun</code>.
        </Empty>
      ) : (
        <Table label="Verdicts that differ">
          <Head columns={['Output', 'Criterion', 'Change', 'Quote']} />
          <tbody>
            {changes.map((change) => (
              <tr key={`${change.name} ${change.criterion}`}>
                <th scope="row" className={styles.name}>
                  <Link data-row prefetch={false} href={linkOf(change)}>
                    {change.name}
                  </Link>
                </th>
                <td className={styles.short}>{change.criterion}</td>
                <td>
                  <span className={styles.change}>
                    <Side verdict={change.before} /> <ArrowRight aria-label="to" /> <Side verdict={change.after} />
                  </span>
                </td>
                <td className={styles.finding}>{change.quote && <q>{change.quote}</q>}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <More query={pages} />
    </Panel>
  );
}

function Side({ verdict }: { verdict: Verdict | null }): ReactNode {
  return verdict ? <VerdictBadge verdict={verdict} /> : <Badge>not judged</Badge>;
}
