import type { ReactNode } from 'react';
import { Field, TextArea } from './field.tsx';

export function ReasonField({ value, onChange }: { value: string; onChange(value: string): void }): ReactNode {
  return (
    <Field label="Reason" hint="It goes in the record with your name.">
      {(control) => (
        <TextArea
          {...control}
          required
          maxLength={2_000}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
