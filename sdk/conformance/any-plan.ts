import fc from 'fast-check';
import { z } from 'zod';
import type { Domain } from '../../protocol/domain.ts';

type Schema = z.core.JSONSchema.JSONSchema;
type Words = Map<string, string[]>;

const NUMBER_RANGE = 1_000;

/** Values that fit a domain's plan schema. Most strings are ones that real plans have in that field, so that they get far. */
export function anyPlan(domain: Domain, realPlans: unknown[]): fc.Arbitrary<unknown> {
  return fitting(z.toJSONSchema(domain.planSchema), wordsIn(realPlans, '', new Map()), '');
}

/** Every string in a value, by the name of the field that holds it. */
function wordsIn(value: unknown, field: string, words: Words): Words {
  if (typeof value === 'string') words.set(field, [...(words.get(field) ?? []), value]);
  else if (Array.isArray(value)) for (const item of value) wordsIn(item, field, words);
  else if (value) for (const [key, inner] of Object.entries(value)) wordsIn(inner, key, words);
  return words;
}

function fitting(schema: Schema, words: Words, field: string): fc.Arbitrary<unknown> {
  const inner = (part: unknown, name = field): fc.Arbitrary<unknown> => fitting((part ?? {}) as Schema, words, name);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => inner(choice)));
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  switch (schema.type) {
    case 'object': {
      const fields = Object.entries(schema.properties ?? {}).map(([key, part]) => [key, inner(part, key)]);
      return fc.record(Object.fromEntries(fields) as Record<string, fc.Arbitrary<unknown>>, {
        requiredKeys: schema.required ?? [],
        noNullPrototype: true,
      });
    }
    case 'array': {
      const minLength = schema.minItems ?? 0;
      return fc.array(inner(schema.items), { minLength, maxLength: minLength + 3 });
    }
    case 'string':
      return fc.oneof(
        { weight: 20, arbitrary: fc.constantFrom(...(words.get(field) ?? ['nothing'])) },
        { weight: 1, arbitrary: fc.constantFrom('', '__proto__', 'constructor', ...[...words.values()].flat()) },
      );
    case 'boolean':
      return fc.boolean();
    case 'null':
      return fc.constant(null);
    default: {
      const min = Math.ceil(Math.max(-NUMBER_RANGE, schema.minimum ?? -Infinity));
      return fc.integer({
        min,
        max: Math.floor(Math.min(Math.max(min, 0) + NUMBER_RANGE, schema.maximum ?? Infinity)),
      });
    }
  }
}
