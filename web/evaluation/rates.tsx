import Link from 'next/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { CSSProperties, ReactNode } from 'react';
import type { CriterionResult, EvaluationOverview, Rate, Verdict } from '../../api/types.ts';
import type { Query } from '../data/request.ts';
import { number, percent } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import { Corrected, Figure, Interval } from './marks.tsx';
import styles from './rates.module.css';
import { type RunChoice, verdictsLink } from './run.ts';

const FACETS = ['agent', 'model', 'prompt'] as const;
export const FACET_NAMES = { agent: 'Agent', model: 'Model', prompt: 'Prompt version' };

/** Where the tracks end, so that rates of a few per cent can still be told apart. */
function scaleOf(rates: Rate[]): number {
  return Math.ceil(10 * Math.max(0.1, ...rates.map(({ failRate }) => failRate?.high ?? 0))) / 10;
}

export function CriteriaPanel({ criteria, run }: { criteria: CriterionResult[]; run: RunChoice }): ReactNode {
  const scale = scaleOf(criteria);
  const tally = (rate: Rate, verdict: Verdict): ReactNode =>
    rate[verdict] === 0 ? (
      <Muted>0</Muted>
    ) : (
      <TextLink
        href={verdictsLink({ ...run, criterion: rate.criterion, verdict })}
        aria-label={`${rate.criterion}: ${number(rate[verdict])} ${verdict}`}
      >
        {number(rate[verdict])}
      </TextLink>
    );
  return (
    <Panel
      title="Fail rate by criterion"
      hint="As judged, and corrected for the judge's errors on blind labels, with 95% intervals"
      flush
    >
      <Table label="Fail rate by criterion">
        <Head
          columns={['Criterion', '#Fail rate', `0 to ${percent(scale)}`, '#Corrected', '#Fail', '#Pass', '#Unscored']}
        />
        <tbody>
          {criteria.map((row) => (
            <tr key={row.criterion}>
              <th scope="row" className={styles.criterion}>
                <strong>{row.criterion}</strong>
                <small title={row.description}>{row.description}</small>
              </th>
              <td data-number>
                <Figure of={row.failRate} />
              </td>
              <td>
                <Interval of={row.failRate} scale={scale} />
              </td>
              <td data-number>
                <Corrected {...row.corrected} />
              </td>
              <td data-number>{tally(row, 'fail')}</td>
              <td data-number>{tally(row, 'pass')}</td>
              <td data-number>{tally(row, 'unscored')}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

export function BreakdownPanel({ overview, run }: { overview: EvaluationOverview; run: RunChoice }): ReactNode {
  const [facet, setFacet] = useQueryState('by', parseAsStringLiteral(FACETS).withDefault('agent'));
  const failures = ({ rates }: { rates: Rate[] }): number => rates.reduce((sum, { fail }) => sum + fail, 0);
  const groups = overview.by[facet].toSorted((a, b) => failures(b) - failures(a));
  const tabs = FACETS.map((value) => ({ value, label: FACET_NAMES[value] }));
  const actions = (
    <Tabs label="Split by" tabs={tabs} value={facet} onChange={(value) => setFacet(value as typeof facet)} />
  );
  return (
    <Panel title="Where it fails" hint="Most failures first" actions={actions} flush={groups.length > 0}>
      {groups.length === 0 ? (
        <Muted>Only the turns that a model took have a prompt version.</Muted>
      ) : (
        <div className={styles.groups}>
          <Table label={`Fail rate by ${FACET_NAMES[facet].toLowerCase()}`}>
            <Head columns={[FACET_NAMES[facet], ...overview.criteria.map(({ criterion }) => `#${criterion}`)]} />
            <tbody>
              {groups.map(({ name, rates }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {rates.map((rate) => (
                    <td key={rate.criterion} data-number>
                      <Cell rate={rate} filter={{ ...run, [facet]: name }} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      )}
    </Panel>
  );
}

function Cell({
  rate: { criterion, pass, fail, unscored, failRate },
  filter,
}: {
  rate: Rate;
  filter: Query;
}): ReactNode {
  if (!failRate) return <Muted>{unscored > 0 ? 'unscored' : '–'}</Muted>;
  const words = (
    <>
      {percent(failRate.value)}{' '}
      <small>
        {number(fail)} of {number(pass + fail)}
      </small>
    </>
  );
  if (fail === 0) return <span className={styles.cell}>{words}</span>;
  const heat = { '--heat': `${8 + 22 * failRate.value}%` } as CSSProperties;
  return (
    <Link className={styles.cell} style={heat} prefetch={false} href={verdictsLink({ ...filter, criterion })}>
      {words}
    </Link>
  );
}
