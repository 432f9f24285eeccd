'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useEffect } from 'react';
import type { Health, HealthQuery } from '../../api/types.ts';
import { useOutage } from '../data/outage.ts';
import { useRead } from '../data/read.ts';
import { Page } from '../shell/page.tsx';
import { Columns, Scroll, Stack, Toolbar } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Failures } from './failures.tsx';
import { Objectives } from './objectives.tsx';
import { Problems } from './problems.tsx';
import { LatencyPanel, SpendPanel } from './trends.tsx';
import { TurnLatency } from './turns.tsx';
import { StuckRounds, Vitals, Workers } from './vitals.tsx';

/** Its queries read every span of the window, so it asks less often than other views. */
const REFRESH_MS = 10_000;

const WINDOWS: Record<HealthQuery['window'], string> = {
  '1h': 'Last hour',
  '6h': '6 hours',
  '24h': '24 hours',
  '7d': '7 days',
};

const windowParser = parseAsStringLiteral(Object.keys(WINDOWS)).withDefault('1h');

export function HealthPage(): ReactNode {
  const [window, setWindow] = useQueryState('window', windowParser);
  const query = useRead<Health>(
    '/health',
    { window },
    { refetchInterval: REFRESH_MS, placeholderData: keepPreviousData },
  );
  // The figures must not go on saying that all is well under a banner that says otherwise.
  const problem = useOutage().data?.problem;
  const isStale = query.data && problem !== undefined && problem !== query.data.temporal.problem;
  const { refetch } = query;
  useEffect(() => {
    if (isStale) void refetch();
  }, [isStale, refetch]);
  const tabs = Object.entries(WINDOWS).map(([value, label]) => ({ value, label }));
  return (
    <Page title="Health" agentKinds={query.data?.agentKinds ?? []}>
      <Toolbar>
        <Tabs label="Window" tabs={tabs} value={window} onChange={setWindow} />
      </Toolbar>
      <Loaded query={query}>{(health) => <Panels health={health} />}</Loaded>
    </Page>
  );
}

function Panels({ health }: { health: Health }): ReactNode {
  const { temporal, latency, failures, storesSpans } = health;
  const noAttempts = storesSpans ? 'No attempt was made in this window.' : 'Unknown, since no spans are stored.';
  return (
    <Scroll>
      <Stack>
        <Problems health={health} />
        <Vitals health={health} />
        <StuckRounds rounds={health.stuckRounds} />
        <Objectives health={health} />
        <Columns>
          <LatencyPanel title="Round latency" noun="round" latency={latency.round} health={health} />
          <LatencyPanel title="Model latency" noun="call" latency={latency.model} health={health} />
          <SpendPanel health={health} />
        </Columns>
        <Failures
          by="Error class"
          series={failures.byErrorClass}
          health={health}
          none={storesSpans ? 'Nothing failed in this window.' : 'No model call failed in this window.'}
        />
        <Failures by="Model" series={failures.byModel} health={health} none="No model was called in this window." />
        <Failures by="Activity" series={failures.byActivity} health={health} none={noAttempts} />
        <Failures by="Agent" series={failures.byAgent} health={health} none={noAttempts} />
        <TurnLatency turns={latency.turns} />
        <Workers temporal={temporal} />
      </Stack>
    </Scroll>
  );
}
