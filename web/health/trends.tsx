import type { ReactNode } from 'react';
import type { Health, Latency, SpanFilter } from '../../api/types.ts';
import { spansLink } from '../data/links.ts';
import { type Bar, Bars } from '../ui/bars.tsx';
import { Figures } from '../ui/facts.tsx';
import { compact, count, dollars, duration, number } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { TextLink } from '../ui/text.tsx';
import { barsOf } from './buckets.ts';

export const timeOrDash = (ms: number | null): string => (ms === null ? '–' : duration(ms));

export function LatencyPanel(props: { title: string; noun: string; latency: Latency; health: Health }): ReactNode {
  const { title, noun, latency, health } = props;
  const bars = barsOf(health, latency, (point) => ({
    whole: point.p95Ms ?? 0,
    part: point.p50Ms ?? 0,
    title: `${count(point.count, noun)}: median ${timeOrDash(point.p50Ms)}, 95th percentile ${timeOrDash(point.p95Ms)}`,
  }));
  const figures = [
    { label: 'Median', value: timeOrDash(latency.p50Ms) },
    { label: '95th percentile', value: timeOrDash(latency.p95Ms) },
  ];
  const legend = { part: 'median', whole: '95th' };
  return (
    <Trend {...{ title, bars, legend, figures, health }} hint={count(latency.count, noun)} spans={latency.spans} />
  );
}

export function SpendPanel({ health }: { health: Health }): ReactNode {
  const { spend } = health;
  const leftOut = [
    spend.unpricedTokens > 0 && `${compact(spend.unpricedTokens)} tokens unpriced`,
    spend.callsWithoutUsage > 0 && `${count(spend.callsWithoutUsage, 'call')} of unknown usage`,
  ].filter(Boolean);
  const bars = barsOf(health, spend, (point) => ({
    whole: point.inputTokens + point.outputTokens,
    part: point.outputTokens,
    title: `${number(point.inputTokens)} tokens in, ${number(point.outputTokens)} out. Cost: ${costOf(point)}`,
  }));
  const figures = [
    {
      label: 'Tokens in / out',
      value:
        spend.callsWithoutUsage > 0 && spend.inputTokens === 0
          ? 'Unknown'
          : `${compact(spend.inputTokens)} / ${compact(spend.outputTokens)}`,
    },
    { label: 'Estimated cost', value: costOf(spend) },
  ];
  const legend = { part: 'out', whole: 'in' };
  return (
    <Trend
      title="Tokens and cost"
      hint={leftOut.join(', ')}
      {...{ bars, legend, figures, health }}
      spans={spend.spans}
    />
  );
}

function costOf({ costUsd, unpricedTokens, callsWithoutUsage }: Health['spend']['points'][number]): string {
  if (unpricedTokens + callsWithoutUsage === 0) return dollars(costUsd);
  if (costUsd > 0) return `Over ${dollars(costUsd)}`;
  return unpricedTokens > 0 ? 'Unpriced' : 'Unknown';
}

interface TrendProps {
  title: string;
  hint?: string;
  figures: { label: string; value: string }[];
  bars: Bar[];
  legend: { part: string; whole: string };
  spans: SpanFilter;
  health: Health;
}

function Trend({ title, hint, figures, bars, legend, spans, health }: TrendProps): ReactNode {
  const window = duration(health.buckets.length * health.bucketSeconds * 1_000);
  return (
    <Panel title={title} hint={hint} actions={<TextLink href={spansLink(spans)}>Spans</TextLink>}>
      <Stack gap={3}>
        <Figures figures={figures} />
        <Bars bars={bars} captions={{ ...legend, start: `${window} ago` }} />
      </Stack>
    </Panel>
  );
}
