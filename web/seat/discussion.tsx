import type { ReactNode } from 'react';
import type { MessageKind } from '../../api/types.ts';
import { shortHash } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Muted } from '../ui/text.tsx';
import { useSeat } from './context.tsx';

const VERBS: Record<MessageKind, string> = {
  PROPOSE: 'proposed',
  COUNTERPROPOSE: 'proposed',
  CHALLENGE: 'challenged',
  REQUEST_EVIDENCE: 'asked for evidence',
  SHARE_EVIDENCE: 'disclosed an observation',
  ACCEPT: 'accepted',
  WITHDRAW: 'withdrew from',
  ESCALATE: 'asked for an operator',
};

export function Discussion(): ReactNode {
  const { seat, nameOf } = useSeat();
  if (!seat.round?.messages.length) return null;
  return (
    <Panel title="Said in this round" hint="Latest first.">
      <Stack gap={2}>
        {seat.round.messages.toReversed().map(({ id, from, kind, planHash, text }) => (
          <p key={id}>
            <strong>{from === seat.agent ? 'You' : nameOf(from)}</strong> {VERBS[kind]}
            {planHash && ` plan ${shortHash(planHash)}`}. <Muted>{text}</Muted>
          </p>
        ))}
      </Stack>
    </Panel>
  );
}
