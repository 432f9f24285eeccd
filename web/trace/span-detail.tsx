import type { ReactNode } from 'react';
import type { Span } from '../../api/types.ts';
import { incidentLink, spansLink } from '../data/links.ts';
import { outputLink } from '../evaluation/run.ts';
import { SpanResult } from '../spans/result.tsx';
import { Copyable } from '../ui/copy.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Data, Facts } from '../ui/facts.tsx';
import { duration, moment } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { TextLink } from '../ui/text.tsx';

export function SpanDetail({ span }: { span: Span }): ReactNode {
  const { service, outputId, incidentId, round, errorClass, errorMessage } = span;
  const attributes = Object.entries(span.attributes).toSorted(([a], [b]) => a.localeCompare(b));
  const history = incidentId && (
    <TextLink href={incidentLink(incidentId, { tab: 'workflow', round })}>
      {round === null ? 'Of the incident' : `Of round ${round}`}
    </TextLink>
  );
  return (
    <Panel title={span.name} actions={<SpanResult span={span} />}>
      <Stack gap={2}>
        {errorMessage && <Callout tone={errorClass ? 'bad' : 'neutral'}>{errorMessage}</Callout>}
        <Facts
          rows={[
            ['Service', service && <TextLink href={spansLink({ service })}>{service}</TextLink>],
            ['Evaluation', outputId && <TextLink href={outputLink(outputId)}>Output and verdicts</TextLink>],
            ['Started', moment(span.startedAt)],
            ['Took', duration(span.durationMs)],
            ['Span id', <Copyable key="id" value={span.spanId} />],
            ['Workflow history', history],
          ]}
        />
        <Disclosure label={`Attributes (${attributes.length})`}>
          <Facts rows={attributes.map(([name, value]) => [name, <Data key={name} value={value} />])} />
        </Disclosure>
      </Stack>
    </Panel>
  );
}
