import { type ReactNode, useId, useState } from 'react';
import type { CaseRequest, CaseSetList, JudgedOutput } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { useRead } from '../data/read.ts';
import { useWrite } from '../data/write.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, Input } from '../ui/field.tsx';
import { Callout } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';
import { outputPath, setPath } from './run.ts';

export function CaseDialog({ output, onClose }: { output: JudgedOutput; onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const listId = useId();
  const sets = useRead<CaseSetList>('/evaluation/sets').data?.sets ?? [];
  const write = useWrite<CaseRequest>(`${setPath(name)}/cases`, {
    onSuccess() {
      refresh(outputPath(output.id));
      toast('good', `Added to ${name}`, `muster eval --set ${name} scores it.`);
      onClose();
    },
  });
  return (
    <FormDialog
      title="Add to a case set"
      description="The case keeps this output, what its author could see, and its labels."
      action="Add"
      request={write}
      onSubmit={() => write.mutate({ outputId: output.id })}
      onClose={onClose}
    >
      {output.labels.length === 0 && !write.error && (
        <Callout tone="warn">Confirm or overrule a verdict first, so that the case has a right answer.</Callout>
      )}
      <Field label="Case set" name="name" hint="Letters, digits and dashes. A new name makes a new set.">
        {(control) => (
          <Input
            {...control}
            required
            list={listId}
            maxLength={64}
            value={name}
            onChange={(event) => setName(event.target.value.replaceAll(' ', '-'))}
          />
        )}
      </Field>
      <datalist id={listId}>
        {sets.map((set) => (
          <option key={set.name} value={set.name} />
        ))}
      </datalist>
    </FormDialog>
  );
}
