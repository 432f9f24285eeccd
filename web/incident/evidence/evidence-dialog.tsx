import { type ReactNode, useState } from 'react';
import type { EvidenceBody, Receipt } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { type EvidenceDraft, useIncident } from '../context.ts';
import { EvidenceFields, useEvidence } from './evidence-fields.tsx';
import type { Sent } from './receipt.tsx';

interface DialogProps {
  draft: EvidenceDraft;
  onSent(sent: Sent): void;
  onClose(): void;
}

export function EvidenceDialog({ draft, onSent, onClose }: DialogProps): ReactNode {
  const { state } = useIncident();
  const [afterSeq] = useState(state.seq);
  const [typed, setTyped] = useState(draft);
  const evidence = useEvidence(typed);
  const send = useWrite<EvidenceBody, Receipt>(incidentPath(state.id, '/evidence'), {
    prefix: 'report',
    onSuccess({ id }) {
      onSent({ id, afterSeq });
      onClose();
    },
  });
  return (
    <FormDialog
      title="Report evidence"
      description="If it changes the world, the state version moves on and the agents must agree again."
      action="Report"
      request={send}
      onSubmit={() => send.mutate(evidence)}
      onClose={onClose}
    >
      <EvidenceFields evidence={evidence} onChange={setTyped} />
    </FormDialog>
  );
}
