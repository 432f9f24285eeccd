'use client';

import { ArrowRight, GitCompareArrows } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { CriterionResult, EvaluationOverview, RunComparison } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { count, number } from '../ui/format.ts';
import { Columns, Panel, Scroll, Stack } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';
import { twoPlaces } from './agreement.tsx';
import { Frame, RunPicker } from './frame.tsx';
import styles from './list.module.css';
import { Figure, JudgeBadge, VerdictBadge } from './marks.tsx';
import { outputLink, type RunChoice, useRunChoice, useRuns } from './run.ts';

const TO = { toSource: parseAsString, toPolicy: parseAsString, toJudge: parseAsString, toIncident: parseAsString };

export function ComparePage(): ReactNode {
  const [from, setFrom] = useRunChoice();
  const [to, setTo] = useQueryStates(TO, { history: 'push' });
  const runs = useRuns();
  // Until one is chosen, the second run is the newest that is not the server's own.
  const [own, newest = own] = runs.data?.runs ?? [];
  const after: RunChoice = Object.values(to).some(Boolean)
    ? { source: to.toSource, policy: to.toPolicy, judge: to.toJudge, incident: to.toIncident }
    : { source: newest?.source, policy: newest?.policy, judge: newest?.judge };
  const asked = ({ source, policy, judge, incident }: RunChoice) => ({
    toSource: source,
    toPolicy: policy,
    toJudge: judge,
    toIncident: incident,
  });
  const query = useRead<RunComparison>(
    '/evaluation/comparison',
    { ...from, ...asked(after) },
    { enabled: runs.isFetched },
  );
  return (
    <Frame section="/evaluation/compare">
      <Scroll>
        <Stack>
          <Columns>
            <Side title="Before" overview={query.data?.before}>
              <RunPicker label="Before" value={from} onChange={setFrom} />
            </Side>
            <Side title="After" overview={query.data?.after}>
              <RunPicker label="After" value={after} onChange={(run) => setTo(asked(run))} />
            </Side>
          </Columns>
          <Loaded query={query}>
            {(comparison) => (
              <>
                <Criteria {...comparison} />
                <Changes {...comparison} />
              </>
            )}
          </Loaded>
        </Stack>
      </Scroll>
    </Frame>
  );
}

function Side(props: { title: string; overview: EvaluationOverview | undefined; children: ReactNode }): ReactNode {
  const { title, overview, children } = props;
  const coverage = Object.entries(overview?.coverage ?? {}).map(([state, amount]) => `${number(amount)} ${state}`);
  return (
    <Panel title={title} actions={overview && <JudgeBadge {...overview.run} />}>
      <Stack gap={2}>
        {children}
        <Muted>{coverage.join(' · ')}</Muted>
      </Stack>
    </Panel>
  );
}

const COLUMNS = ['Fail rate', 'Unscored', 'Balanced accuracy'].flatMap((name) => [`#${name} before`, `#${name} after`]);

function Criteria({ before, after }: RunComparison): ReactNode {
  const ids = [...new Set([...before.criteria, ...after.criteria].map(({ criterion }) => criterion))];
  const both = (id: string, show: (result: CriterionResult) => ReactNode): ReactNode =>
    Object.entries({ before, after }).map(([side, { criteria }]) => {
      const result = criteria.find(({ criterion }) => criterion === id);
      return (
        <td key={side} data-number>
          {result ? show(result) : <Muted>not in the policy</Muted>}
        </td>
      );
    });
  return (
    <Panel title="Side by side" hint="With 95% intervals" flush>
      <Table label="Side by side">
        <Head columns={['Criterion', ...COLUMNS]} />
        <tbody>
          {ids.map((id) => (
            <tr key={id}>
              <th scope="row" className={styles.short}>
                <strong>{id}</strong>
              </th>
              {both(id, ({ failRate }) => (
                <Figure of={failRate} />
              ))}
              {both(id, ({ unscored }) => number(unscored))}
              {both(id, ({ agreement }) => (
                <Figure of={agreement?.balancedAccuracy ?? null} show={twoPlaces} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function Changes({ before, after, paired, changed, changes }: RunComparison): ReactNode {
  const shown = changes.length < changed ? `; the first ${number(changes.length)} are shown` : '';
  return (
    <Panel title="Verdicts that differ" hint={`${number(changed)} of ${count(paired, 'pair')}${shown}`} flush>
      {changes.length === 0 ? (
        <Empty
          icon={GitCompareArrows}
          title={paired > 0 ? 'The runs agree on every verdict' : 'The runs share no output'}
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
                  <Link
                    data-row
                    prefetch={false}
                    href={
                      change.before === 'fail'
                        ? outputLink(change.beforeId, before.run)
                        : outputLink(change.afterId, after.run)
                    }
                  >
                    {change.name}
                  </Link>
                </th>
                <td className={styles.short}>{change.criterion}</td>
                <td>
                  <span className={styles.change}>
                    <VerdictBadge verdict={change.before} /> <ArrowRight aria-label="to" />{' '}
                    <VerdictBadge verdict={change.after} />
                  </span>
                </td>
                <td className={styles.finding}>{change.quote && <q>{change.quote}</q>}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Panel>
  );
}
