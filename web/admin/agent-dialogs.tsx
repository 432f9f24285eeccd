import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Registration } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { request } from '../data/request.ts';
import { useWrite } from '../data/write.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, Input } from '../ui/field.tsx';

const FIELDS = [
  { field: 'name', label: 'Name', hint: 'What scenarios call it, in letters, digits and dashes.' },
  { field: 'url', label: 'Address', hint: 'Muster reads its card from there, and sends it its views.' },
  { field: 'publicKey', label: 'Public key', hint: 'Optional. The agent is refused if its card has another.' },
] as const;

function closing(onClose: () => void): () => void {
  return () => {
    refresh('/agents');
    onClose();
  };
}

export function RegisterDialog({ onClose }: { onClose(): void }): ReactNode {
  const [draft, setDraft] = useState({ name: '', url: '', publicKey: '' });
  const register = useWrite<Registration>('/agents', { prefix: 'agent', onSuccess: closing(onClose) });
  return (
    <FormDialog
      title="Register an agent"
      action="Register"
      request={register}
      onSubmit={() => register.mutate({ ...draft, publicKey: draft.publicKey || undefined })}
      onClose={onClose}
    >
      {FIELDS.map(({ field, label, hint }) => (
        <Field key={field} label={label} hint={hint}>
          {(control) => (
            <Input
              {...control}
              required={field !== 'publicKey'}
              value={draft[field]}
              onChange={(event) => setDraft({ ...draft, [field]: event.target.value.trim() })}
            />
          )}
        </Field>
      ))}
    </FormDialog>
  );
}

export function RemoveDialog({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const remove = useMutation({
    mutationFn: () => request(`/agents/${encodeURIComponent(name)}`, { method: 'DELETE' }),
    onSuccess: closing(onClose),
  });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      request={remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      <p>Muster sends it nothing more, so its turns in open incidents will fail.</p>
    </FormDialog>
  );
}
