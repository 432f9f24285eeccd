import { Gavel } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EntryPage, OpenEscalation } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { Panel, Scroll, Stack } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import { EntryRow } from '../timeline/entry-row.tsx';
import { Question } from './question.tsx';

/** An incident asks one question about its plan at a time, and one about each subject. */
const topicOf = ({ subject }: OpenEscalation): string => (subject === null ? 'plan' : `subject ${subject}`);

export function DecisionTab(): ReactNode {
  const { state, live } = useIncident();
  // A question stays as the person first saw it until they let it go, so that it never changes under their hand.
  const [held, setHeld] = useState<{ escalation: OpenEscalation; seq: number }[]>([]);
  const [answered, setAnswered] = useState<string[]>([]);
  const open = state.escalations.filter(({ id }) => !answered.includes(id));
  const fresh = open.filter((escalation) => !held.some((old) => topicOf(old.escalation) === topicOf(escalation)));
  // Just after the slider returns to the end, the state is still that of the past.
  const current = useCaughtUp();
  if (current && fresh.length > 0) setHeld([...held, ...fresh.map((escalation) => ({ escalation, seq: state.seq }))]);

  const shown = live ? held : state.escalations.map((escalation) => ({ escalation, seq: state.seq }));
  const release = (id: string): void => {
    setAnswered([...answered, id]);
    setHeld(held.filter(({ escalation }) => escalation.id !== id));
  };
  return (
    <Scroll>
      <Stack>
        {shown.length === 0 && (
          <Empty icon={Gavel} title={live ? 'Nothing waits for a decision' : 'Nothing waited for a decision then'}>
            When the agents cannot agree, or a choice is not theirs to make, the trade-off appears here.
          </Empty>
        )}
        {shown.map(({ escalation, seq }) => (
          <Question
            key={topicOf(escalation)}
            escalation={escalation}
            readAtSeq={seq}
            successor={open.find((other) => topicOf(other) === topicOf(escalation) && other.id !== escalation.id)}
            onReplace={(next) =>
              setHeld(
                held.map((old) => (old.escalation.id === escalation.id ? { escalation: next, seq: state.seq } : old)),
              )
            }
            onDone={() => release(escalation.id)}
          />
        ))}
        <Earlier />
      </Stack>
    </Scroll>
  );
}

function useCaughtUp(): boolean {
  const { state, live, lastSeq } = useIncident();
  const [leftAt, setLeftAt] = useState(lastSeq);
  if (!live && leftAt !== lastSeq) setLeftAt(lastSeq);
  return live && state.seq >= leftAt;
}

function Earlier(): ReactNode {
  const { state } = useIncident();
  const query = { type: 'escalation.decided,escalation.withdrawn', order: 'desc', before: state.seq + 1, limit: 20 };
  const entries = useRead<EntryPage>(incidentPath(state.id, '/entries'), query, SETTLED).data?.entries ?? [];
  if (entries.length === 0) return null;
  return (
    <Panel flush title="Earlier answers" hint="newest first">
      {entries.map((entry) => (
        <EntryRow key={entry.seq} entry={entry} />
      ))}
    </Panel>
  );
}
