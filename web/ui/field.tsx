import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import styles from './field.module.css';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Spread the argument on the control, which ties it to the label and the hint. */
  children: (control: { id: string; 'aria-describedby': string | undefined }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && <small id={hintId}>{hint}</small>}
    </div>
  );
}

export function Input(props: ComponentProps<'input'>): ReactNode {
  return <input className={styles.control} autoComplete="off" {...props} />;
}

export function TextArea(props: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={clsx(styles.control, styles.area)} rows={2} {...props} />;
}

export interface Choice {
  value: string;
  label: string;
}

type SelectProps = Omit<ComponentProps<'select'>, 'onChange'> & {
  choices: readonly Choice[];
  /** The label of the empty value, if there is one. */
  blank?: string;
  onChange(value: string): void;
};

export function Select({ choices, blank, onChange, ...rest }: SelectProps): ReactNode {
  return (
    <span className={styles.select}>
      <select className={styles.control} onChange={(event) => onChange(event.target.value)} {...rest}>
        {blank !== undefined && <option value="">{blank}</option>}
        {choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export function FilterInput(props: { label: string; value: string; onChange(value: string): void }): ReactNode {
  const { label, value, onChange } = props;
  return (
    <span className={styles.filter}>
      <Search />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}

export function Checkbox(props: { label: string; checked: boolean; onChange(checked: boolean): void }): ReactNode {
  return (
    <label className={styles.check}>
      <input type="checkbox" checked={props.checked} onChange={(event) => props.onChange(event.target.checked)} />
      {props.label}
    </label>
  );
}
