import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { isRecord } from '../../ui/facts.tsx';
import { Checkbox, type Choice, Field, Input, Select, TextArea } from '../../ui/field.tsx';
import { words } from '../../ui/format.ts';
import { alternativeFor, alternativesOf, completed, type Schema, tagOf, takesAnything, typeOf } from './schema.ts';
import styles from './schema-fields.module.css';

interface FieldsProps {
  name: string;
  schema: Schema;
  value: unknown;
  required: boolean;
  /** The values that the world offers for a text field of this name, if it knows them. */
  choicesFor(name: string): Choice[] | undefined;
  onChange(value: unknown): void;
}

/** The fields of an object, after a choice of its kind if it has several. Those named in `omit` are not asked for. */
export function ObjectFields({ omit = [], ...props }: FieldsProps & { omit?: string[] }): ReactNode {
  const { schema: union, onChange } = props;
  const value = isRecord(props.value) ? props.value : {};
  const alternatives = alternativesOf(union);
  const schema = alternativeFor(union, value);
  const tag = tagOf(alternatives);
  const kinds = alternatives.map(({ properties }) => String(properties?.[tag ?? '']?.const));
  const fields = Object.entries(schema.properties ?? {}).filter(
    ([name, field]) => field.const === undefined && !omit.includes(name),
  );
  return (
    <div className={styles.fields}>
      {tag && (
        <div className={styles.wide}>
          <Field label={props.name ? words(`${props.name} ${tag}`) : 'What happened'} hint={schema.description}>
            {(control) => (
              <Select
                {...control}
                choices={kinds.map((kind) => ({ value: kind, label: words(kind) }))}
                value={String(value[tag] ?? kinds[0])}
                onChange={(kind) => onChange(completed(union, { ...value, [tag]: kind }))}
              />
            )}
          </Field>
        </div>
      )}
      {fields.map(([name, field]) => (
        <AnyField
          {...props}
          key={name}
          name={name}
          schema={field}
          value={value[name]}
          required={props.required && (schema.required?.includes(name) ?? false)}
          onChange={(inner) => onChange(completed(union, { ...value, [name]: inner }))}
        />
      ))}
    </div>
  );
}

export function AnyField(props: FieldsProps): ReactNode {
  const type = typeOf(alternativeFor(props.schema, props.value));
  if (takesAnything(props.schema)) return <AnyJson {...props} />;
  if (type !== 'object' && type !== 'array') return <Scalar {...props} />;
  return (
    <fieldset className={styles.group}>
      <legend>{props.schema.title ?? words(props.name)}</legend>
      {props.schema.description && <small>{props.schema.description}</small>}
      {type === 'array' ? <Items {...props} /> : <ObjectFields {...props} />}
    </fieldset>
  );
}

function AnyJson({ name, schema, value, required, onChange }: FieldsProps): ReactNode {
  const [text, setText] = useState(() =>
    value === undefined || value === schema.default ? '' : JSON.stringify(value),
  );
  function read(area: HTMLTextAreaElement): void {
    setText(area.value);
    try {
      onChange(area.value.trim() === '' ? undefined : JSON.parse(area.value));
      area.setCustomValidity('');
    } catch {
      area.setCustomValidity('This is not JSON. Put names and words in double quotes, as in {"ward": "south"}.');
    }
  }
  return (
    <div className={styles.wide}>
      <Field label={`${schema.title ?? words(name)}${required ? '' : ' (optional)'}`} hint={schema.description}>
        {(control) => (
          <TextArea {...control} required={required} value={text} onChange={({ target }) => read(target)} />
        )}
      </Field>
    </div>
  );
}

function Items(props: FieldsProps): ReactNode {
  const {
    items: schema = {},
    minItems = 0,
    maxItems = Number.POSITIVE_INFINITY,
  } = alternativeFor(props.schema, props.value);
  const items: unknown[] = Array.isArray(props.value) ? props.value : [];
  const Item = typeOf(alternativeFor(schema, undefined)) === 'object' ? ObjectFields : AnyField;
  return (
    <>
      {[...items.keys()].map((place) => (
        <div key={place} className={styles.item}>
          <Item
            {...props}
            required
            schema={schema}
            value={items[place]}
            onChange={(item) => props.onChange(items.with(place, item))}
          />
          <IconButton
            label={`Remove number ${place + 1}`}
            icon={X}
            disabled={items.length <= minItems}
            onClick={() => props.onChange(items.toSpliced(place, 1))}
          />
        </div>
      ))}
      <div>
        <Button
          icon={Plus}
          disabled={items.length >= maxItems}
          onClick={() => props.onChange([...items, completed(schema, undefined)])}
        >
          Add
        </Button>
      </div>
    </>
  );
}

function Scalar({ name, schema: union, value, required, choicesFor, onChange }: FieldsProps): ReactNode {
  const schema = alternativeFor(union, value);
  const type = typeOf(schema);
  const label = `${schema.title ?? words(name)}${required || type === 'boolean' ? '' : ' (optional)'}`;
  if (type === 'boolean') return <Checkbox label={label} checked={value === true} onChange={onChange} />;

  const numeric = type === 'integer' || type === 'number';
  const set = (text: string): void => onChange(text === '' ? undefined : numeric ? Number(text) : text);
  const offered = numeric ? undefined : choicesFor(name);
  const choices = offered ?? schema.enum?.map((option) => ({ value: String(option), label: words(String(option)) }));
  const shown = typeof value === 'number' ? value : String(value ?? '');
  const bounds = numeric
    ? { type: 'number', min: schema.minimum, max: schema.maximum, step: type === 'integer' ? 1 : 'any' }
    : { maxLength: schema.maxLength };
  return (
    <Field label={label} name={name} hint={offered ? undefined : (union.description ?? schema.description)}>
      {(control) =>
        choices ? (
          <Select {...control} required={required} blank="Choose…" choices={choices} value={shown} onChange={set} />
        ) : (
          <Input
            {...control}
            {...bounds}
            required={required}
            value={shown}
            onChange={(event) => set(event.target.value)}
          />
        )
      }
    </Field>
  );
}
