import type { ReactNode } from 'react';
import type { Entry, EntryPage } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { Callout } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';

const EVIDENCE_NAMED = 3;

/** Says why a question that the person was reading is no longer open. */
export function Moved({
  escalationId,
  afterSeq,
  action,
}: {
  escalationId: string;
  afterSeq: number;
  action: ReactNode;
}): ReactNode {
  const { state } = useIncident();
  const query = {
    type: 'state.bumped,escalation.decided,escalation.withdrawn',
    after: afterSeq,
    before: state.seq + 1,
  };
  const since = useRead<EntryPage>(incidentPath(state.id, '/entries'), query, SETTLED).data?.entries ?? [];
  const [title, detail] = explain(since, escalationId, state.stateVersion);
  return (
    <Callout tone="warn" action={action}>
      <strong>{title}</strong> {detail}
    </Callout>
  );
}

function explain(since: Entry[], escalationId: string, stateVersion: number): [title: string, detail: string] {
  const end = since.find(({ data }) => 'escalationId' in data && data.escalationId === escalationId);
  if (end?.type === 'escalation.decided')
    return [`${end.data.by} decided this while you were reading.`, `They chose ${end.data.choice}: ${end.data.reason}`];
  const news = since.flatMap((entry) => (entry.type === 'state.bumped' ? [entry.data.summary] : []));
  if (news.length > 0) {
    return [
      'The world moved while you were reading.',
      `${news.slice(0, EVIDENCE_NAMED).join(' ')} The state version is now ${stateVersion}, so this choice is withdrawn.`,
    ];
  }
  return ['This choice is no longer open.', end?.type === 'escalation.withdrawn' ? end.data.reason : ''];
}
