import { isRecord } from '../../ui/facts.tsx';

/** The part of JSON Schema that the form reads. The server checks the rest. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  readOnly?: boolean;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  oneOf?: Schema[];
  anyOf?: Schema[];
}

/** Those that a person may give. A value that may be null is asked for like one that may be left out. */
export function alternativesOf(schema: Schema): Schema[] {
  const offered = (schema.oneOf ?? schema.anyOf)?.filter(({ type, readOnly }) => type !== 'null' && !readOnly);
  return offered?.flatMap(alternativesOf).flatMap(oneForEachKind) ?? [schema];
}

/** Kinds that have the same fields may share one alternative. */
function oneForEachKind(schema: Schema): Schema[] {
  const { properties } = schema;
  return (
    properties?.kind?.enum?.map((kind) => ({ ...schema, properties: { ...properties, kind: { const: kind } } })) ?? [
      schema,
    ]
  );
}

/** The field whose constant tells the alternatives apart, such as `kind`. */
export function tagOf(alternatives: Schema[]): string | undefined {
  const names = Object.keys(alternatives[0]?.properties ?? {});
  return names.find((name) => alternatives.every(({ properties }) => properties?.[name]?.const !== undefined));
}

export function alternativeFor(schema: Schema, value: unknown): Schema {
  const alternatives = alternativesOf(schema);
  const tag = tagOf(alternatives) ?? '';
  return (
    alternatives.find(({ properties }) => isRecord(value) && properties?.[tag]?.const === value[tag]) ??
    alternatives[0] ??
    schema
  );
}

export function typeOf({ type }: Schema): string | undefined {
  return [type].flat().find((name) => name !== 'null');
}

/** Such a field is typed as JSON. */
export function takesAnything({ type, const: constant, enum: values, oneOf, anyOf }: Schema): boolean {
  return [type, constant, values, oneOf, anyOf].every((part) => part === undefined);
}

/** `given`, with the constants and defaults filled in, and without the fields that the schema does not know. */
export function completed(union: Schema, given: unknown, required = true): unknown {
  const schema = alternativeFor(union, given);
  if (schema.const !== undefined) return schema.const;
  if (given === undefined && (!required || schema.default !== undefined)) return schema.default;
  switch (typeOf(schema)) {
    case 'object': {
      const fields = Object.entries(schema.properties ?? {});
      const known = isRecord(given) ? given : {};
      return Object.fromEntries(
        fields.map(([name, field]) => [name, completed(field, known[name], schema.required?.includes(name) ?? false)]),
      );
    }
    case 'array': {
      const items: unknown[] = Array.isArray(given) ? given : Array.from({ length: schema.minItems ?? 0 });
      return items.map((item) => completed(schema.items ?? {}, item));
    }
    case 'boolean':
      return given ?? false;
    default:
      return given;
  }
}
