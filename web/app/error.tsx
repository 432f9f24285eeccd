'use client';

import { type ReactNode, useEffect } from 'react';
import { reportError } from '../data/report-error.ts';
import { Page } from '../shell/page.tsx';
import { Failed } from '../ui/states.tsx';

export default function Crashed({ error, reset }: { error: Error; reset(): void }): ReactNode {
  useEffect(() => reportError(error), [error]);
  return (
    <Page title="Something went wrong" agentKinds={[]}>
      <Failed error={error} onRetry={reset} />
    </Page>
  );
}
