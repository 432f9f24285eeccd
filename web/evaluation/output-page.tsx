'use client';

import { FileQuestion, FolderPlus, ListTree, MessagesSquare } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { JudgedOutput } from '../../api/types.ts';
import { entryLink, receivedTraceLink, traceLink } from '../data/links.ts';
import { useRead } from '../data/read.ts';
import { useCan } from '../data/session.ts';
import { Page } from '../shell/page.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Columns, Panel, Row, Scroll, Stack } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { AssessmentPanel } from './assessment.tsx';
import { CaseDialog } from './case-dialog.tsx';
import { Quoted } from './marks.tsx';
import { kindsOf, outputPath, sourceName, verdictsLink } from './run.ts';
import { SeenPanel } from './seen.tsx';

const ADDRESS = { id: parseAsString.withDefault(''), policy: parseAsString, judge: parseAsString };

export function OutputPage(): ReactNode {
  const [{ id, policy, judge }, setAddress] = useQueryStates(ADDRESS);
  const query = useRead<JudgedOutput>(outputPath(id), {}, { enabled: id !== '' });
  const { name = 'Output', source, turn, assessments = [] } = query.data ?? {};
  const shown = assessments.find((given) => given.policy === policy && given.judge === judge) ?? assessments[0];
  const quotes = shown?.scores.flatMap(({ quote }) => quote ?? []);
  return (
    <Page
      title={name}
      parent={{ href: verdictsLink({ source, policy: shown?.policy, judge: shown?.judge }), label: 'Verdicts' }}
      agentKinds={turn ? kindsOf([turn.model]) : []}
      actions={query.data && <Actions output={query.data} />}
    >
      {id === '' ? (
        <Empty icon={FileQuestion} title="The address names no output" />
      ) : (
        <Loaded query={query}>
          {(output) => (
            <Scroll>
              <Columns>
                <Stack>
                  <OutputPanel output={output} quotes={quotes} />
                  <AssessmentPanel output={output} shown={shown} onChoose={setAddress} />
                </Stack>
                <SeenPanel output={output} />
              </Columns>
            </Scroll>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function OutputPanel({ output, quotes }: { output: JudgedOutput; quotes: string[] | undefined }): ReactNode {
  const { turn, span, source, caseSets } = output;
  const hint = turn
    ? `Round ${turn.round}, exchange ${turn.exchange} · ${turn.model}${turn.prompt ? ` · prompt ${turn.prompt}` : ''}`
    : [sourceName(source), span?.agent, span?.model].filter(Boolean).join(' · ');
  return (
    <Panel title={turn ? `What ${turn.agent} said` : 'The output'} hint={hint}>
      <Stack gap={2}>
        <Quoted text={output.output} quotes={quotes} />
        {caseSets.length > 0 && (
          <Row>
            {caseSets.map((set) => (
              <Badge key={set}>In the case set {set}</Badge>
            ))}
          </Row>
        )}
      </Stack>
    </Panel>
  );
}

function Actions({ output }: { output: JudgedOutput }): ReactNode {
  const [adding, setAdding] = useState(false);
  const { turn, span } = output;
  const traced = turn ?? span;
  return (
    <>
      {turn && (
        <LinkButton icon={MessagesSquare} href={entryLink(turn.incidentId, turn.viewSeq)}>
          Timeline
        </LinkButton>
      )}
      {traced?.traceId && (
        <LinkButton icon={ListTree} href={span ? receivedTraceLink(span) : traceLink(traced.traceId, traced.spanId)}>
          Trace
        </LinkButton>
      )}
      {useCan('evaluate') && (
        <Button icon={FolderPlus} onClick={() => setAdding(true)}>
          Add to a case set
        </Button>
      )}
      {adding && <CaseDialog output={output} onClose={() => setAdding(false)} />}
    </>
  );
}
