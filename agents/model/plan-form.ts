import { z } from 'zod';
import { cut } from './quote.ts';

// A model writes a plan as JSON text, and the domain's own schema checks it. So a plan may be any JSON, and need not be
// what a provider's structured output can express: that takes no map, no tuple, no unknown value and no recursion.

const OUTLINE_LENGTH = 1_500;

type Schema = z.core.JSONSchema.JSONSchema;

export function planSchemaOf(planSchema: z.ZodType): Schema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(planSchema, { io: 'input', unrepresentable: 'any' });
  return schema;
}

/** The form of a plan on one line, much as TypeScript would write it. */
export function planOutlineOf(planSchema: z.ZodType): string {
  return cut(outline(planSchemaOf(planSchema)), OUTLINE_LENGTH);
}

function outline(schema: Schema | boolean | Schema[] | boolean[] | unknown): string {
  if (typeof schema !== 'object' || schema === null) return 'any';
  const { type, properties, required = [], items, prefixItems, additionalProperties, ...rest } = schema as Schema;
  const choices = rest.enum ?? (rest.const === undefined ? undefined : [rest.const]);
  if (choices) return choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice))).join('|');
  const variants = rest.anyOf ?? rest.oneOf;
  if (variants) return variants.map(outline).join('|');
  if (type === 'array') return `[${(prefixItems ?? [items]).map(outline).join(',')}]`;
  if (type !== 'object') return String(type ?? 'any');
  const fields = Object.entries(properties ?? {}).map(
    ([name, field]) => `${name}${required.includes(name) ? '' : '?'}:${outline(field)}`,
  );
  return `{${(fields.length > 0 || !additionalProperties ? fields : [`[key]:${outline(additionalProperties)}`]).join(',')}}`;
}
