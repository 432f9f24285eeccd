import { type ReactNode, useState } from 'react';
import type { EvidenceBody, Receipt } from '../../../api/types.ts';
import { useCatalogue } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { domainView } from '../../domains/registry.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import type { Choice } from '../../ui/field.tsx';
import { Loaded } from '../../ui/states.tsx';
import { type EvidenceDraft, useIncident } from '../context.ts';
import type { Sent } from './receipt.tsx';
import { completed, type Schema } from './schema.ts';
import { ObjectFields } from './schema-fields.tsx';

interface DialogProps {
  draft: EvidenceDraft;
  onSent(sent: Sent): void;
  onClose(): void;
}

export function EvidenceDialog({ draft, onSent, onClose }: DialogProps): ReactNode {
  const { state } = useIncident();
  const catalogue = useCatalogue();
  const [afterSeq] = useState(state.seq);
  const [typed, setTyped] = useState(draft);
  const schema: Schema = catalogue.data?.domains.find(({ id }) => id === state.domain)?.evidenceSchema ?? {};
  const evidence = (completed(schema, typed) ?? {}) as EvidenceBody;
  const send = useWrite<EvidenceBody, Receipt>(incidentPath(state.id, '/evidence'), {
    prefix: 'report',
    onSuccess({ id }) {
      onSent({ id, afterSeq });
      onClose();
    },
  });
  const choicesFor = (name: string): Choice[] | undefined =>
    domainView(state.domain).choices?.(state, evidence)[name] ??
    (name === 'agent' ? state.agents.map(({ id, name }) => ({ value: id, label: name })) : undefined);
  return (
    <FormDialog
      title="Report evidence"
      description="If it changes the world, the state version moves on and the agents must agree again."
      action="Report"
      request={send}
      onSubmit={() => send.mutate(evidence)}
      onClose={onClose}
    >
      <Loaded query={catalogue}>
        {() => (
          <ObjectFields
            name=""
            omit={['id']}
            required
            schema={schema}
            value={evidence}
            choicesFor={choicesFor}
            onChange={(value) => setTyped(value as EvidenceDraft)}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}
