import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Entry, MessageKind } from '../../../api/types.ts';
import { Toned } from '../../ui/text.tsx';
import type { Tone } from '../../ui/tone.ts';
import { useIncident } from '../context.ts';
import { PlanChip } from '../plans/plan.tsx';
import { useBoard } from '../state.ts';
import { toEntry, ViewLink } from '../view.tsx';
import styles from './entry-row.module.css';

export const VERBS: Record<MessageKind, [verb: string, tone: Tone]> = {
  PROPOSE: ['proposes', 'neutral'],
  COUNTERPROPOSE: ['counters with', 'neutral'],
  CHALLENGE: ['challenges', 'bad'],
  REQUEST_EVIDENCE: ['asks', 'neutral'],
  SHARE_EVIDENCE: ['shares', 'neutral'],
  ACCEPT: ['accepts', 'good'],
  WITHDRAW: ['withdraws from', 'neutral'],
  ESCALATE: ['asks for a person', 'warn'],
};

export function Message({ entry }: { entry: Entry<'message'> }): ReactNode {
  const { nameOf } = useIncident();
  const { from, kind, planHash, round, to, person } = entry.data.envelope;
  const board = useBoard(kind === 'ACCEPT' ? round : null);
  const cells = board?.proposals.find((proposal) => proposal.planHash === planHash)?.cells;
  const voided = cells?.some(({ agent, stance }) => agent === from && stance === 'voided');
  const [verb, tone] = VERBS[kind];
  const said = (
    <>
      <strong>{person ? `${person} (${nameOf(from)})` : nameOf(from)}</strong>{' '}
      <Toned tone={voided ? 'neutral' : tone}>{verb}</Toned> {to && nameOf(to)}
      {planHash && <PlanChip hash={planHash} round={round} />}
    </>
  );
  if (!voided) return said;
  return (
    <>
      <s>{said}</s> <VoidedBy round={round} />
    </>
  );
}

export function VoidedBy({ round }: { round: number }): ReactNode {
  const evidence = useBoard(round)?.voidedBy;
  if (!evidence) return 'voided';
  return (
    <>
      voided by <ViewLink to={toEntry(evidence.seq)}>{evidence.summary}</ViewLink>
    </>
  );
}

export function MessageBody({ entry }: { entry: Entry<'message'> }): ReactNode {
  const { envelope, summary, disclosed } = entry.data;
  const proposes = envelope.plan !== undefined;
  return (
    <>
      {envelope.text && <p>{envelope.text}</p>}
      {proposes && summary && <p className={styles.plan}>{summary}</p>}
      {disclosed.map(({ id, text }) => (
        <p key={id} className={styles.disclosed}>
          <Eye />
          <span>Discloses: {text}</span>
        </p>
      ))}
    </>
  );
}
