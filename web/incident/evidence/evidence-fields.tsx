import type { ReactNode } from 'react';
import type { EvidenceBody } from '../../../api/types.ts';
import { useCatalogue } from '../../data/read.ts';
import { domainView } from '../../domains/registry.ts';
import type { Choice } from '../../ui/field.tsx';
import { Loaded } from '../../ui/states.tsx';
import { type EvidenceDraft, useIncident } from '../context.ts';
import { completed, type Schema } from './schema.ts';
import { ObjectFields } from './schema-fields.tsx';

function useEvidenceSchema(): Schema {
  const { domain } = useIncident().state;
  return useCatalogue().data?.domains.find(({ id }) => id === domain)?.evidenceSchema ?? {};
}

/** What has been typed, with the defaults of its kind. */
export function useEvidence(typed: EvidenceDraft): EvidenceBody {
  return (completed(useEvidenceSchema(), typed) ?? {}) as EvidenceBody;
}

export function EvidenceFields({
  evidence,
  onChange,
}: {
  evidence: EvidenceBody;
  onChange(typed: EvidenceDraft): void;
}): ReactNode {
  const { state } = useIncident();
  const schema = useEvidenceSchema();
  const choicesFor = (name: string): Choice[] | undefined =>
    domainView(state.domain).choices?.(state, evidence)[name] ??
    (name === 'agent' ? state.agents.map(({ id, name }) => ({ value: id, label: name })) : undefined);
  return (
    <Loaded query={useCatalogue()}>
      {() => (
        <ObjectFields
          name=""
          omit={['id']}
          required
          schema={schema}
          value={evidence}
          choicesFor={choicesFor}
          onChange={(value) => onChange(value as EvidenceDraft)}
        />
      )}
    </Loaded>
  );
}
