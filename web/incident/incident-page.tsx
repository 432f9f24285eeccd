'use client';

import { SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useMemo, useState } from 'react';
import type { IncidentState } from '../../api/types.ts';
import { SETTLED, useRead } from '../data/read.ts';
import { hasStatus, incidentPath } from '../data/request.ts';
import { useCan } from '../data/session.ts';
import { Flags, StatusBadge } from '../incidents/needs.tsx';
import { Page } from '../shell/page.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Callout, Empty, Loaded } from '../ui/states.tsx';
import { ClockBar } from './clock/clock-bar.tsx';
import { type EvidenceDraft, type Incident, IncidentContext } from './context.ts';
import { Controls } from './controls.tsx';
import { EvidenceDialog } from './evidence/evidence-dialog.tsx';
import { EvidenceReceipt, type Sent } from './evidence/receipt.tsx';
import { useFollow } from './follow.ts';
import { AwaitedPeople } from './people.tsx';
import { Slider } from './replay/slider.tsx';
import { ForkCallout } from './review/branches.tsx';
import { Standing } from './standing.tsx';
import { useStateAt } from './state.ts';
import { IncidentTabs } from './tabs.tsx';
import { useView, ViewLinks } from './view.tsx';

import { WaitingCallout } from './waiting.tsx';

const PARENT = { href: '/', label: 'Incidents' };

export function IncidentPage(): ReactNode {
  const [id] = useQueryState('id', { defaultValue: '' });
  const first = useRead<IncidentState>(
    incidentPath(id, '/state'),
    {},
    { enabled: id !== '', staleTime: SETTLED.staleTime, gcTime: 0 },
  );
  if (first.data)
    return (
      <ViewLinks>
        <OpenIncident key={id} first={first.data} />
      </ViewLinks>
    );
  return (
    <Page title={id || 'Incident'} parent={PARENT} agentKinds={[]}>
      {id === '' || hasStatus(first.error, 404) ? (
        <Empty
          icon={SearchX}
          title="There is no such incident"
          action={<LinkButton href="/">Go to incidents</LinkButton>}
        >
          The link may be mistyped, or the incident may have been pruned.
        </Empty>
      ) : (
        <Loaded query={first}>{() => null}</Loaded>
      )}
    </Page>
  );
}

function OpenIncident({ first }: { first: IncidentState }): ReactNode {
  const [{ seq }] = useView();
  const followed = useFollow(first.id, first.lastSeq);
  const { lastSeq } = followed;
  const { state, query } = useStateAt(first, Math.max(1, Math.min(seq ?? lastSeq, lastSeq)));
  const [draft, setDraft] = useState<EvidenceDraft | null>(null);
  const [sent, setSent] = useState<Sent | null>(null);
  const live = seq === null;
  const operates = useCan('operate') && live && state.status !== 'closed';

  const incident = useMemo((): Incident => {
    const nameOf = (agent: string): string => state.agents.find(({ id }) => id === agent)?.name ?? agent;
    return { state, live, lastSeq, operates, nameOf, report: (fields = {}) => setDraft(fields) };
  }, [state, live, lastSeq, operates]);

  const status = (
    <>
      <StatusBadge {...state} />
      <Flags {...state} />
    </>
  );
  return (
    <IncidentContext value={incident}>
      <Page
        title={state.name}
        parent={PARENT}
        status={status}
        agentKinds={state.agents.map(({ kind }) => kind)}
        actions={<Controls />}
      >
        {query.error && !hasStatus(query.error, 0) && (
          <Callout banner tone="bad" action={<Button onClick={() => query.refetch()}>Try again</Button>}>
            <strong>This is still the state at entry {state.seq}.</strong> {query.error.message}
          </Callout>
        )}
        <ForkCallout />
        <WaitingCallout />
        <AwaitedPeople />
        <Standing />
        <ClockBar />
        {sent && <EvidenceReceipt key={sent.id} sent={sent} onDismiss={() => setSent(null)} />}
        <IncidentTabs />
        <Slider followed={followed} />
      </Page>
      {draft && <EvidenceDialog draft={draft} onSent={setSent} onClose={() => setDraft(null)} />}
    </IncidentContext>
  );
}
