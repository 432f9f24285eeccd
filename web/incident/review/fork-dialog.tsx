import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { EntryPage, ForkBody, IncidentState, Summary } from '../../../api/types.ts';
import { compareLink } from '../../data/links.ts';
import { SETTLED, useCatalogue, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { describeKinds } from '../../shell/page.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Input, Select } from '../../ui/field.tsx';
import { number } from '../../ui/format.ts';
import { Row } from '../../ui/layout.tsx';
import { ReasonField } from '../../ui/reason-field.tsx';
import { Muted } from '../../ui/text.tsx';
import { type EvidenceDraft, useIncident } from '../context.ts';
import { EvidenceFields, useEvidence } from '../evidence/evidence-fields.tsx';

const EVIDENCE_LISTED = 200;

export function ForkDialog({ onClose }: { onClose(): void }): ReactNode {
  const { state, live, lastSeq } = useIncident();
  const router = useRouter();
  const [typedAt, setAt] = useState(String(live ? 1 : state.seq));
  const at = Math.max(1, Math.min(Math.floor(Number(typedAt)) || 1, lastSeq));
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [{ choice, reason, agents }, setOptions] = useState({ choice: '', reason: '', agents: '' });
  const set = (change: object): void => setOptions((old) => ({ ...old, ...change }));
  const [added, setAdded] = useState<EvidenceDraft | null>(null);
  const evidence = useEvidence(added ?? {});

  const path = (rest: string): string => incidentPath(state.id, rest);
  const then = useRead<IncidentState>(path('/state'), { seq: at }, SETTLED).data;
  const later = useRead<EntryPage>(path('/entries'), {
    after: at,
    type: 'state.bumped,evidence.noted',
    limit: EVIDENCE_LISTED,
  }).data;
  const pieces =
    later?.entries.flatMap(({ seq, data }) =>
      'evidence' in data && data.source !== 'system' ? { seq, id: data.evidence.id, summary: data.summary } : [],
    ) ?? [];
  const options =
    then?.escalations
      .flatMap((open) => open.options)
      .map(({ id, label }) => ({ value: id, label: `${id}: ${label}` })) ?? [];
  const choose = options.some(({ value }) => value === choice) ? choice : '';
  const kinds = useCatalogue().data?.agentKinds.map((value) => ({ value, label: describeKinds([value]) })) ?? [];

  const fork = useWrite<ForkBody, Summary>(path('/forks'), {
    prefix: 'fork',
    onSuccess: ({ id }) => router.push(compareLink(state.id, id)),
  });
  const submit = (): void =>
    fork.mutate({
      at: Number(typedAt),
      without: leftOut.filter((id) => pieces.some((piece) => piece.id === id)),
      evidence: added ? evidence : undefined,
      ...(choose && { choose, reason }),
      agents: (agents as ForkBody['agents']) || undefined,
    });
  return (
    <FormDialog
      title="Fork this incident"
      description="The fork has the same luck, and meets the same later evidence at the same times, but for what you change."
      action="Run the fork"
      request={{ error: fork.error, isPending: fork.isPending || fork.isSuccess }}
      onSubmit={submit}
      onClose={onClose}
    >
      <Row gap={3}>
        <Field label="After entry" hint={`From 1, the very start, to ${number(lastSeq)}.`}>
          {(control) => (
            <Input
              {...control}
              type="number"
              required
              min={1}
              max={lastSeq}
              value={typedAt}
              onChange={({ target }) => setAt(target.value)}
            />
          )}
        </Field>
        <Field label="Agents" hint="Rules stand in for people.">
          {(control) => (
            <Select
              {...control}
              blank="As they were"
              choices={kinds}
              value={agents}
              onChange={(kind) => set({ agents: kind })}
            />
          )}
        </Field>
      </Row>
      {options.length > 0 && (
        <Field label="Take another option">
          {(control) => (
            <Select
              {...control}
              blank="As it was decided"
              choices={options}
              value={choose}
              onChange={(option) => set({ choice: option })}
            />
          )}
        </Field>
      )}
      {choose && <ReasonField value={reason} onChange={(text) => set({ reason: text })} />}
      {pieces.map(({ seq, id, summary }) => (
        <Checkbox
          key={id}
          label={`Leave out entry ${seq}: ${summary}`}
          checked={leftOut.includes(id)}
          onChange={(out) => setLeftOut(out ? [...leftOut, id] : leftOut.filter((other) => other !== id))}
        />
      ))}
      {later?.next && (
        <Muted>Evidence after entry {later.next} is not listed. Fork later to leave some of that out.</Muted>
      )}
      <Checkbox
        label="Add a piece of evidence at the start"
        checked={added !== null}
        onChange={(adds) => setAdded(adds ? {} : null)}
      />
      {added && <EvidenceFields evidence={evidence} onChange={setAdded} />}
    </FormDialog>
  );
}
