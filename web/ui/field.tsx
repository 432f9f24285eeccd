import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, type SyntheticEvent, use, useEffect, useId, useState } from 'react';
import styles from './field.module.css';
import { problemsIn, RefusalContext } from './refusal.tsx';
import { type Control, problemWith, refuseBlank } from './validity.ts';

interface FieldProps {
  label: string;
  /** What the request calls it, if that is not its label. */
  name?: string;
  hint?: ReactNode;
  /** Spread the argument on the control, which ties it to the label, the hint and any problem. */
  children: (control: { id: string; 'aria-describedby': string | undefined; 'aria-invalid': boolean }) => ReactNode;
}

/** What is wrong with it is said beside it, whether the browser found that or the server did. */
export function Field({ label, name = label.toLowerCase(), hint, children }: FieldProps): ReactNode {
  const id = useId();
  const error = use(RefusalContext);
  const [own, setOwn] = useState<string | null>(null);
  const [mended, setMended] = useState<Error | null>(null);
  const refused =
    mended === error ? undefined : problemsIn(error).find(({ field }) => field.split('.').at(-1) === name);
  const problem = own ?? refused?.message;
  useEffect(() => {
    const control = document.getElementById(id) as Control | null;
    if (!control?.validity) return;
    refuseBlank(control);
    if (control.validity.valid) setOwn(null);
  });
  const onInvalid = (event: SyntheticEvent): void => {
    const control = event.target as Control;
    // This takes the place of the browser's bubble, which would also have moved the focus.
    event.preventDefault();
    setOwn(problemWith(control));
    if (control.form?.querySelector(':is(input, textarea, select):invalid') === control) control.focus();
  };
  const onChange = (event: SyntheticEvent): void => {
    refuseBlank(event.target as Control);
    setOwn(null);
    setMended(error);
  };
  const described = [problem && `${id}-problem`, hint && `${id}-hint`].filter(Boolean).join(' ') || undefined;
  return (
    <div className={styles.field} data-refused={refused && ''} onInvalid={onInvalid} onChange={onChange}>
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': described, 'aria-invalid': Boolean(problem) })}
      {problem && (
        <p id={`${id}-problem`} role="alert">
          {problem}
        </p>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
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
