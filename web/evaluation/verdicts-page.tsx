'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { ScorePage, Verdict } from '../../api/types.ts';
import { usePages } from '../data/read.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { ago, moment } from '../ui/format.ts';
import { Scroll, Spacer, Toolbar } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Muted } from '../ui/text.tsx';
import { Filter, Frame, RunPicker } from './frame.tsx';
import styles from './list.module.css';
import { JudgeBadge } from './marks.tsx';
import { FACET_NAMES } from './rates.tsx';
import { agentKindsIn, outputLink, type RunChoice, TALLY_POLL_MS, useOverview, useRunChoice } from './run.ts';

const VERDICTS = { fail: 'Failures', unscored: 'Unscored', pass: 'Passes' };

const FILTERS = {
  verdict: parseAsStringLiteral(['fail', 'unscored', 'pass'] as const).withDefault('fail'),
  criterion: parseAsString,
  agent: parseAsString,
  model: parseAsString,
  prompt: parseAsString,
};

export function VerdictsPage(): ReactNode {
  const [run, setRun] = useRunChoice();
  const [filter, setFilter] = useQueryStates(FILTERS);
  const overview = useOverview(run).data;
  const pages = usePages<ScorePage>('/evaluation/scores', { ...run, ...filter }, { pollMs: TALLY_POLL_MS });
  const scores = pages.data?.flatMap((page) => page.scores) ?? [];
  const names = (facet: keyof typeof FACET_NAMES): string[] => overview?.by[facet].map(({ name }) => name) ?? [];

  const choice = (key: Exclude<keyof typeof FILTERS, 'verdict'>, label: string, values: string[]): ReactNode => (
    <Filter label={label} values={values} value={filter[key]} onChange={(value) => setFilter({ [key]: value })} />
  );
  const { verdict: _verdict, ...narrowing } = filter;
  const isNarrowed = Object.values(narrowing).some(Boolean);
  const clear = (): unknown => setFilter({ criterion: null, agent: null, model: null, prompt: null });

  return (
    <Frame section="/evaluation/verdicts" agentKinds={agentKindsIn(overview)}>
      <Toolbar>
        <RunPicker value={run} onChange={setRun} />
        <Spacer />
        {overview && <JudgeBadge {...overview.run} />}
      </Toolbar>
      <Toolbar>
        <Tabs
          label="Verdict"
          tabs={Object.entries(VERDICTS).map(([value, label]) => ({ value, label }))}
          value={filter.verdict}
          onChange={(verdict) => setFilter({ verdict: verdict as Verdict })}
        />
        {choice('criterion', 'Criterion', overview?.criteria.map(({ criterion }) => criterion) ?? [])}
        {choice('agent', FACET_NAMES.agent, names('agent'))}
        {choice('model', FACET_NAMES.model, names('model'))}
        {choice('prompt', FACET_NAMES.prompt, names('prompt'))}
        {isNarrowed && (
          <Button variant="quiet" onClick={clear}>
            Clear filters
          </Button>
        )}
      </Toolbar>
      <Loaded query={pages}>
        {() =>
          scores.length === 0 ? (
            <Empty icon={ShieldCheck} title="No verdict matches">
              {isNarrowed
                ? 'A filter above may be hiding some.'
                : 'The overview says how much of this run has been judged.'}
            </Empty>
          ) : (
            <Scroll flush>
              <Table label={VERDICTS[filter.verdict]}>
                <Head columns={['Output', 'Criterion', 'What the judge found', 'Label', '#When']} />
                <tbody>
                  {scores.map((score) => (
                    <ScoreRow key={`${score.outputId} ${score.criterion}`} score={score} run={overview?.run ?? run} />
                  ))}
                </tbody>
              </Table>
              <More query={pages} />
            </Scroll>
          )
        }
      </Loaded>
    </Frame>
  );
}

function ScoreRow({ score, run }: { score: ScorePage['scores'][number]; run: RunChoice }): ReactNode {
  const { outputId, name, criterion, verdict, quote, explanation, label, at } = score;
  const agrees = label === verdict;
  return (
    <tr>
      <th scope="row" className={styles.name}>
        <Link data-row prefetch={false} href={outputLink(outputId, run)}>
          {name}
        </Link>
      </th>
      <td className={styles.short}>{criterion}</td>
      <td className={styles.finding}>
        {quote && <q>{quote}</q>}
        <small>{explanation}</small>
      </td>
      <td>
        {label && (
          <Badge tone={agrees ? 'neutral' : 'accent'}>
            {agrees ? 'Confirmed' : `${verdict === 'unscored' ? 'Labelled' : 'Overruled:'} ${label}`}
          </Badge>
        )}
      </td>
      <td data-number title={moment(at)}>
        <Muted>{ago(at)}</Muted>
      </td>
    </tr>
  );
}
