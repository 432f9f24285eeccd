'use client';

import type { ReactNode } from 'react';
import { Page } from '../shell/page.tsx';
import { Queue, useAdvisories } from './queue.tsx';

export function AdvisoriesPage(): ReactNode {
  const kinds = useAdvisories().advisories?.flatMap(({ revisions }) => revisions.map(({ kind }) => kind)) ?? [];
  return (
    <Page title="Advisories" agentKinds={kinds.filter((kind) => kind !== 'person')}>
      <Queue />
    </Page>
  );
}
