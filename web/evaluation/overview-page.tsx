'use client';

import { Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EvaluationOverview } from '../../api/types.ts';
import { Scroll, Spacer, Stack, Toolbar } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { AgreementPanel } from './agreement.tsx';
import { CoveragePanel } from './coverage.tsx';
import { Frame, RunPicker } from './frame.tsx';
import { JudgeBadge } from './marks.tsx';
import { BreakdownPanel, CriteriaPanel } from './rates.tsx';
import { agentKindsIn, type RunChoice, useOverview, useRunChoice } from './run.ts';

export function OverviewPage(): ReactNode {
  const [run, setRun] = useRunChoice();
  const overview = useOverview(run);
  return (
    <Frame section="/evaluation" agentKinds={agentKindsIn(overview.data)}>
      <Toolbar>
        <RunPicker value={run} onChange={setRun} />
        <Spacer />
        {overview.data && <JudgeBadge {...overview.data.run} />}
      </Toolbar>
      <Loaded query={overview}>{(loaded) => <Overview overview={loaded} run={run} />}</Loaded>
    </Frame>
  );
}

function Overview({ overview, run }: { overview: EvaluationOverview; run: RunChoice }): ReactNode {
  if (overview.coverage.produced === 0) {
    return (
      <Empty icon={Scale} title="Nothing to judge yet">
        The agents' turns are scored when their round ends. <code>muster eval FILE</code> scores cases of your own, and{' '}
        <code>--traces FILE</code> another application's spans.
      </Empty>
    );
  }
  return (
    <Scroll>
      <Stack>
        <CoveragePanel coverage={overview.coverage} />
        <CriteriaPanel criteria={overview.criteria} run={run} />
        {overview.by.agent.length > 0 && <BreakdownPanel overview={overview} run={run} />}
        <AgreementPanel run={run} />
      </Stack>
    </Scroll>
  );
}
