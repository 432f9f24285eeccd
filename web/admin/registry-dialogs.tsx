import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { refresh } from '../data/client.ts';
import { request } from '../data/request.ts';
import { useWrite } from '../data/write.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, Input } from '../ui/field.tsx';

/** Remote agents, or simulators. */
export interface Registry {
  path: string;
  /** Such as "an agent". */
  one: string;
  fields: { field: string; label: string; hint: string; optional?: true }[];
  /** What removing one does. */
  removal: string;
}

export const NAME_FIELD = {
  field: 'name',
  label: 'Name',
  hint: 'What scenarios call it, in letters, digits and dashes.',
};

interface DialogProps {
  registry: Registry;
  onClose(): void;
}

function closing(path: string, onClose: () => void): () => void {
  return () => {
    refresh(path);
    onClose();
  };
}

export function RegisterDialog({ registry: { path, one, fields }, onClose }: DialogProps): ReactNode {
  const [draft, setDraft] = useState<Record<string, string | undefined>>({});
  const register = useWrite<{ id: string }>(path, { prefix: 'registration', onSuccess: closing(path, onClose) });
  return (
    <FormDialog
      title={`Register ${one}`}
      action="Register"
      request={register}
      onSubmit={() => register.mutate(draft)}
      onClose={onClose}
    >
      {fields.map(({ field, label, hint, optional }) => (
        <Field key={field} name={field} label={label} hint={hint}>
          {(control) => (
            <Input
              {...control}
              required={!optional}
              value={draft[field] ?? ''}
              onChange={(event) => setDraft({ ...draft, [field]: event.target.value.trim() || undefined })}
            />
          )}
        </Field>
      ))}
    </FormDialog>
  );
}

export function RemoveDialog({
  registry: { path, removal },
  name,
  onClose,
}: DialogProps & { name: string }): ReactNode {
  const remove = useMutation({
    mutationFn: () => request(`${path}/${encodeURIComponent(name)}`, { method: 'DELETE' }),
    onSuccess: closing(path, onClose),
  });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      request={remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      <p>{removal}</p>
    </FormDialog>
  );
}
