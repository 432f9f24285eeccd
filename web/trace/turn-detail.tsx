import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Entry, Turn } from '../../api/types.ts';
import { entryLink, incidentLink } from '../data/links.ts';
import { VERBS } from '../incident/timeline/message.tsx';
import { Recalled } from '../memory/recalled.tsx';
import { LinkButton } from '../ui/button.tsx';
import { capital, shortHash, words } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Muted, TextLink, Toned } from '../ui/text.tsx';
import { Step } from './step.tsx';

export function TurnDetail({ turn }: { turn: Turn }): ReactNode {
  const { incidentId, entries, steps } = turn;
  const back = entries[0] ? entryLink(incidentId, entries[0].seq) : incidentLink(incidentId, { tab: 'timeline' });
  return (
    <>
      <Panel
        title="What it sent"
        actions={
          <LinkButton variant="quiet" icon={Undo2} href={back}>
            Back to the timeline
          </LinkButton>
        }
      >
        <Stack gap={2}>
          {entries.length === 0 && <Muted>The record holds no message of this turn.</Muted>}
          {entries.map((entry) => (
            <p key={entry.seq}>
              <Sent entry={entry} /> <TextLink href={entryLink(incidentId, entry.seq)}>Entry {entry.seq}</TextLink>
            </p>
          ))}
        </Stack>
      </Panel>
      {turn.recalled && (
        <Panel title="What it recalled">
          <Recalled memories={turn.recalled} />
        </Panel>
      )}
      {steps.map((step) => (
        <Step key={step.step} step={step} kind={turn.kind} />
      ))}
    </>
  );
}

function Sent({ entry }: { entry: Entry }): ReactNode {
  if (entry.type === 'message.dropped' || entry.type === 'turn.failed') {
    return (
      <>
        <Toned tone="bad">
          {words(entry.type)}: {entry.data.reason}.
        </Toned>{' '}
        {entry.data.detail}
      </>
    );
  }
  if (entry.type !== 'message') return words(entry.type);
  const { kind, planHash, text } = entry.data.envelope;
  const [verb, tone] = VERBS[kind];
  return (
    <>
      <strong>
        <Toned tone={tone}>{capital(verb)}</Toned>
      </strong>{' '}
      {planHash && <code>{shortHash(planHash)}</code>} {text}
    </>
  );
}
