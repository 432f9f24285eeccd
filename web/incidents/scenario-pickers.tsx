import type { ReactNode } from 'react';
import type { Catalogue, StartBody } from '../../api/types.ts';
import { Field, Input } from '../ui/field.tsx';
import styles from './scenario-pickers.module.css';

const MAX_FILE_BYTES = 2 * 1024 * 1024;

interface PresetProps {
  presets: Catalogue['presets'];
  value: string | undefined;
  onChange(id: string): void;
}

export function PresetPicker({ presets, value, onChange }: PresetProps): ReactNode {
  return (
    <fieldset className={styles.presets} aria-label="Preset">
      {presets.map(({ id, name, description }) => (
        <label key={id}>
          <input type="radio" name="preset" checked={id === value} onChange={() => onChange(id)} />
          <strong>{name}</strong>
          <code>{id}</code>
          <small>{description}</small>
        </label>
      ))}
    </fieldset>
  );
}

export function FilePicker({ onChange }: { onChange(file: StartBody['file']): void }): ReactNode {
  async function read(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    const fits = !file || file.size <= MAX_FILE_BYTES;
    input.setCustomValidity(fits ? '' : 'This file is over 2 MB. Choose a smaller one.');
    onChange(file && fits ? { name: file.name, text: await file.text() } : undefined);
  }
  return (
    <Field label="Scenario file" hint="YAML or JSON, up to 2 MB.">
      {(control) => (
        <Input {...control} type="file" required accept=".yaml,.yml,.json" onChange={(event) => read(event.target)} />
      )}
    </Field>
  );
}
