import { type ReactNode, useState } from 'react';
import type { Catalogue, StartBody } from '../../api/types.ts';
import { Field, Input } from '../ui/field.tsx';
import { clock, list } from '../ui/format.ts';
import styles from './scenario-pickers.module.css';

const MAX_BYTES = 10 * 1024 * 1024;

/** As a field at the top of a YAML file, or of a JSON one that is indented once or not at all. */
const NAMES_A_DOMAIN = /^domain *:|^(\t| {0,4}|\{.*?)"domain" *:/im;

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

export type Upload = Pick<StartBody, 'file' | 'attachments'>;

/** Unlike `file.text()`, a reader follows the byte order mark of UTF-16. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export function FilePicker({ onChange }: { onChange(upload: Upload): void }): ReactNode {
  const [chosen, setChosen] = useState('');
  async function read(input: HTMLInputElement): Promise<void> {
    const picked = [...(input.files ?? [])];
    if (picked.length === 0) return;
    // Start would otherwise send the file that was chosen before.
    input.setCustomValidity('The file has not been read yet.');
    const fits = picked.reduce((sum, { size }) => sum + size, 0) <= MAX_BYTES;
    const files = await Promise.all(
      (fits ? picked : []).map(async (one) => ({ name: one.name, text: await textOf(one) })),
    );
    const scenarios = files.length === 1 ? files : files.filter(({ text }) => NAMES_A_DOMAIN.test(text));
    const [file] = scenarios;
    const unclear = files.length > 0 && scenarios.length !== 1;
    const problem = unclear ? 'Choose exactly one scenario, which has a “domain”, and the files that it names.' : '';
    input.setCustomValidity(fits ? problem : 'That is over 10 MB. Choose smaller files.');
    // A browser says nothing when the file that an input holds is picked again, so the input is left holding none.
    input.value = '';
    setChosen(`${list(picked.map(({ name }) => name))}, as read at ${clock(Date.now())}. Choose again after a change.`);
    onChange({ file, attachments: files.filter((other) => other !== file) });
  }
  return (
    <Field
      label="Scenario file"
      hint={chosen || 'YAML or JSON, up to 2 MB. If it names other files, choose those with it.'}
    >
      {(control) => (
        <Input
          {...control}
          type="file"
          required={!chosen}
          style={chosen ? { color: 'transparent' } : undefined}
          multiple
          accept=".yaml,.yml,.json,.geojson"
          onChange={(event) => read(event.target)}
        />
      )}
    </Field>
  );
}
