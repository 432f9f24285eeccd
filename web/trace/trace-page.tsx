'use client';

import { ListTree, SearchX } from 'lucide-react';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import type { IncidentState, Trace } from '../../api/types.ts';
import { incidentLink } from '../data/links.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { hasStatus, incidentPath } from '../data/request.ts';
import { Page } from '../shell/page.tsx';
import { LinkButton } from '../ui/button.tsx';
import { Copyable } from '../ui/copy.tsx';
import { count } from '../ui/format.ts';
import { Scroll, Spacer, Split, Stack, Toolbar } from '../ui/layout.tsx';
import { Callout, Empty, Loaded } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Muted } from '../ui/text.tsx';
import { SpanDetail } from './span-detail.tsx';
import { growTree, isTurn, lineOf } from './tree.ts';
import { turnAt, useTurn } from './turn.ts';
import { TurnDetail } from './turn-detail.tsx';
import { Waterfall } from './waterfall.tsx';

/** The address names a trace by `id`, or a turn by the four after `span`. */
const VIEW = {
  id: parseAsString,
  span: parseAsString,
  incident: parseAsString,
  round: parseAsInteger,
  exchange: parseAsInteger,
  agent: parseAsString,
  own: parseAsString,
  scope: parseAsStringLiteral(['turn', 'all']),
};

const SCOPES = [
  { value: 'turn', label: 'This turn' },
  { value: 'all', label: 'Whole trace' },
];

export function TracePage(): ReactNode {
  const [view, setView] = useQueryStates(VIEW);
  const askedAt = turnAt({ ...view, incidentId: view.incident });
  const asked = useTurn(askedAt);
  const traceId = view.id ?? asked.data?.traceId;
  const trace = useRead<Trace>(
    `/traces/${encodeURIComponent(traceId ?? '')}`,
    { own: view.own },
    { enabled: Boolean(traceId), refetchInterval: ({ state }) => !hasEnded(state.data) && POLL_MS },
  );
  const tree = useMemo(() => growTree(trace.data?.spans ?? []), [trace.data]);
  const roots = [...tree.values()].filter(({ parent }) => !parent);
  const picked = tree.get(view.span ?? asked.data?.spanId ?? '') ?? (askedAt ? undefined : roots[0]);
  const turnBranch = lineOf(picked).find(isTurn);
  const scope = turnBranch ? (view.scope ?? 'turn') : 'all';
  const place = picked ? turnAt((turnBranch ?? picked).span) : askedAt;
  const turn = useTurn(place);

  const incidentId = view.incident ?? trace.data?.spans.find((span) => span.incidentId)?.incidentId;
  const enabled = Boolean(incidentId);
  const opening = useRead<IncidentState>(incidentPath(incidentId ?? '', '/state'), { seq: 1 }, { enabled }).data;
  const name = opening?.agents.find(({ id }) => id === place?.agent)?.name ?? place?.agent;
  const page = {
    title: place ? `Turn of ${name} in round ${place.round}, exchange ${place.exchange}` : 'Trace',
    parent: opening
      ? { href: incidentLink(opening.id, { tab: 'timeline' }), label: opening.name }
      : { href: '/spans', label: 'Spans' },
    agentKinds: turn.data ? [turn.data.kind] : (opening?.agents.map(({ kind }) => kind) ?? []),
  };

  const missing = [askedAt ? asked.error : trace.error].find((error) => hasStatus(error, 404));
  if (missing || (!askedAt && !view.id)) {
    return (
      <Page {...page}>
        <Empty
          icon={SearchX}
          title="There is no trace to show"
          action={<LinkButton href="/spans">List spans</LinkButton>}
        >
          {missing?.message}
        </Empty>
      </Page>
    );
  }

  const details = (
    <Scroll>
      <Stack>
        {picked && picked !== turnBranch && <SpanDetail span={picked.span} />}
        {place && <Loaded query={turn}>{(data) => <TurnDetail turn={data} />}</Loaded>}
        {picked && picked === turnBranch && <SpanDetail span={picked.span} />}
      </Stack>
    </Scroll>
  );
  return (
    <Page {...page}>
      <Split even label="Details" side={details}>
        {(asked.data && !traceId) || hasStatus(trace.error, 404) ? (
          <Empty icon={ListTree} title="The store has no span of this turn">
            A span is stored when it ends, and an old one may have been pruned.
          </Empty>
        ) : (
          <Loaded query={traceId ? trace : { ...asked, data: undefined }}>
            {({ traceId, spans, truncated }: Trace) => (
              <>
                <Toolbar>
                  {turnBranch && (
                    <Tabs
                      label="Scope"
                      tabs={SCOPES}
                      value={scope}
                      onChange={(value) => setView({ scope: value as typeof scope })}
                    />
                  )}
                  <Muted>{count(spans.length, 'span')} in the trace</Muted>
                  <Spacer />
                  <Copyable value={traceId} shown={`${traceId.slice(0, 12)}…`} />
                </Toolbar>
                {truncated && (
                  <Callout banner>This trace is too long to show whole. These are its first spans.</Callout>
                )}
                <Scroll flush>
                  <Waterfall
                    key={`${traceId} ${scope}`}
                    roots={turnBranch && scope === 'turn' ? [turnBranch] : roots}
                    picked={picked}
                    onPick={({ spanId }) => setView({ span: spanId, scope })}
                  />
                </Scroll>
              </>
            )}
          </Loaded>
        )}
      </Split>
    </Page>
  );
}

/** The root is the last span to be stored. Another application may never send it. */
function hasEnded(trace: Trace | undefined): boolean {
  return trace?.spans.some(({ parentSpanId, service }) => parentSpanId === null || service !== null) ?? false;
}
