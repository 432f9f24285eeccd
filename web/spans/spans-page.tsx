'use client';

import { ListTree, RotateCw } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import type { SpanPage } from '../../api/types.ts';
import { receivedTraceLink, traceLink } from '../data/links.ts';
import { usePages } from '../data/read.ts';
import { Page } from '../shell/page.tsx';
import { Button } from '../ui/button.tsx';
import { dollars, duration, moment, number } from '../ui/format.ts';
import { Scroll } from '../ui/layout.tsx';
import { More } from '../ui/more.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted } from '../ui/text.tsx';
import { SpanFilters, useSpanFilter } from './filters.tsx';
import { SpanResult } from './result.tsx';

const TYPING_PAUSE_MS = 200;

export function SpansPage(): ReactNode {
  const [typed] = useSpanFilter();
  const [filter] = useDebounce(typed, TYPING_PAUSE_MS);
  const pages = usePages<SpanPage>('/spans', filter);
  const spans = pages.data?.flatMap((page) => page.spans) ?? [];
  const refresh = (
    <Button icon={RotateCw} busy={pages.isRefetching} onClick={() => pages.refetch()}>
      Refresh
    </Button>
  );
  return (
    <Page title="Spans" agentKinds={spans.flatMap(({ agentKind }) => agentKind ?? [])} actions={refresh}>
      <SpanFilters />
      <Loaded query={pages}>
        {() =>
          spans.length === 0 ? (
            <Empty icon={ListTree} title="No span matches">
              Each round, turn, activity, model call and tool call leaves a span when it ends. Other applications can
              send theirs by OTLP to /v1/traces.
            </Empty>
          ) : (
            <Scroll flush>
              <Table label="Spans">
                <Head
                  columns={[
                    'Span',
                    'Result',
                    'Service',
                    'Incident',
                    'Agent',
                    '#Duration',
                    '#Tokens',
                    '#Cost',
                    '#Started',
                  ]}
                />
                <tbody>
                  {spans.map((span) => (
                    <SpanRow key={`${span.service} ${span.traceId} ${span.spanId}`} span={span} />
                  ))}
                </tbody>
              </Table>
              <More query={pages} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  );
}

function SpanRow({ span }: { span: SpanPage['spans'][number] }): ReactNode {
  return (
    <tr>
      <th scope="row">
        <Link
          href={span.service ? receivedTraceLink(span) : traceLink(span.traceId, span.spanId)}
          prefetch={false}
          data-row
        >
          <strong>{span.name}</strong>
        </Link>
      </th>
      <td>
        <SpanResult span={span} /> <Muted>{span.errorMessage?.slice(0, 90)}</Muted>
      </td>
      <td>{span.service ?? <Muted>Muster itself</Muted>}</td>
      <td>
        {span.incidentId} {span.round !== null && <Muted>round {span.round}</Muted>}
      </td>
      <td>{span.agent}</td>
      <td data-number>{duration(span.durationMs)}</td>
      <td data-number>{span.tokens !== null && number(span.tokens)}</td>
      <td data-number>
        {span.costUsd === null ? span.tokens !== null && <Muted>Unpriced</Muted> : dollars(span.costUsd)}
      </td>
      <td data-number>
        <Muted>{moment(span.startedAt)}</Muted>
      </td>
    </tr>
  );
}
