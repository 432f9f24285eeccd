import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ExplanationPage } from '../../../api/types.ts';
import { usePages } from '../../data/read.ts';
import { apiUrl, incidentPath } from '../../data/request.ts';
import { useCan } from '../../data/session.ts';
import { Button, LinkButton } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { Columns, Panel, Row, Scroll, Stack } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Muted } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { Branches } from './branches.tsx';
import { WhyThisPlan } from './why.tsx';

export function ReviewTab(): ReactNode {
  const { state, live } = useIncident();
  // A running clock adds an entry every second, and only a commit or the close changes what is to be explained.
  const mark = `${state.plan?.planHash}/${state.status === 'closed'}`;
  return (
    <Scroll>
      <Stack>
        <Columns>
          <Branches />
          <ReportPanel />
        </Columns>
        <Explanations key={live ? mark : state.seq} />
      </Stack>
    </Scroll>
  );
}

function Explanations(): ReactNode {
  const { state } = useIncident();
  const [seq] = useState(state.seq);
  const query = usePages<ExplanationPage>(incidentPath(state.id, '/explanations'), { seq }, { by: 'before' });
  return (
    <Loaded query={query}>
      {(pages) => {
        const all = pages.flatMap(({ explanations }) => explanations);
        return (
          <>
            {all.length === 0 && <Muted>No plan has been committed here yet, so there is none to explain.</Muted>}
            {all.map((explanation) => (
              <WhyThisPlan key={explanation.seq} explanation={explanation} />
            ))}
            {query.hasNextPage && (
              <Row>
                <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                  Show earlier plans
                </Button>
              </Row>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function ReportPanel(): ReactNode {
  const { state } = useIncident();
  const [secrets, setSecrets] = useState(false);
  const href = apiUrl(incidentPath(state.id, '/report'), { secrets: secrets || null });
  return (
    <Panel title="A report to hand over">
      <Stack gap={3}>
        <Muted>One file that opens with no server, and prints. It has the whole incident up to now.</Muted>
        {useCan('read-secrets') && (
          <Checkbox label="Include what the agents did not disclose" checked={secrets} onChange={setSecrets} />
        )}
        <Row>
          <LinkButton icon={FileText} href={href} download={`${state.id}.html`}>
            Save the report
          </LinkButton>
        </Row>
      </Stack>
    </Panel>
  );
}
