'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { CourseStep, Diff } from '../../api/types.ts';
import { entryLink, incidentLink } from '../data/links.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { describeChanges } from '../incident/review/branches.tsx';
import { Page } from '../shell/page.tsx';
import { Facts } from '../ui/facts.tsx';
import { elapsed } from '../ui/format.ts';
import { Panel, Scroll, Stack } from '../ui/layout.tsx';
import { Callout, Loaded } from '../ui/states.tsx';
import { TextLink } from '../ui/text.tsx';
import { Outcomes } from './outcomes.tsx';
import { TwoWorlds } from './two-worlds.tsx';

export function BranchesPage(): ReactNode {
  const [a] = useQueryState('a', { defaultValue: '' });
  const [b] = useQueryState('b', { defaultValue: '' });
  const isOver = (diff: Diff | undefined): boolean => diff?.a.status === 'closed' && diff.b.status === 'closed';
  const query = useRead<Diff>(
    '/diff',
    { a, b },
    { refetchInterval: ({ state }) => (isOver(state.data) || state.error ? false : POLL_MS) },
  );
  return (
    <Page
      title={`${a} beside ${b}`}
      parent={{ href: incidentLink(a, { tab: 'review' }), label: query.data?.a.name ?? 'Incident' }}
      agentKinds={[]}
    >
      <Loaded query={query}>
        {(diff) => (
          <Scroll>
            <Stack>
              {[diff.a, diff.b].map(
                ({ id, status }) =>
                  status === 'awaiting-human' && (
                    <Callout key={id} tone="warn">
                      {id} has no outcome until{' '}
                      <TextLink href={incidentLink(id, { tab: 'decision' })}>a person decides</TextLink>.
                    </Callout>
                  ),
              )}
              <Parting diff={diff} />
              <TwoWorlds diff={diff} />
              <Outcomes key={`${a}/${b}`} diff={diff} />
            </Stack>
          </Scroll>
        )}
      </Loaded>
    </Page>
  );
}

function Parting({ diff: { a, b, partsAfter, firstDifference } }: { diff: Diff }): ReactNode {
  const step = (one: CourseStep | null | undefined): ReactNode =>
    one ? (
      <>
        At {elapsed(one.atSeconds)}: <TextLink href={entryLink(one.incidentId, one.seq)}>{one.text}</TextLink>
      </>
    ) : (
      'Nothing more.'
    );
  return (
    <Panel title="Where they part">
      <Stack gap={2}>
        <p>
          {partsAfter
            ? `They share the past of ${partsAfter.incidentId} up to entry ${partsAfter.seq}.`
            : 'Neither comes from the other, nor from a common parent.'}{' '}
          {[a, b].map((one) => one.forkedFrom && `${one.id} is a fork, and did not happen. ${describeChanges(one)} `)}
          {firstDifference ? 'They first differ here:' : 'So far they have the same evidence and the same plans.'}
        </p>
        {firstDifference && (
          <Facts
            rows={[
              [a.id, step(firstDifference.a)],
              [b.id, step(firstDifference.b)],
            ]}
          />
        )}
      </Stack>
    </Panel>
  );
}
