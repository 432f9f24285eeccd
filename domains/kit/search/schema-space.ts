import { z } from 'zod';
import { sameJson } from '../../../protocol/canonical.ts';
import { InvalidResult } from '../../../protocol/checked-domain.ts';
import { among, either, lists, numbers, objects, type Space, together } from './space.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** How far from the example a number with no bound is looked for. */
const REACH = 1_000_000;
/** A range of numbers that need not be whole is cut into this many steps. */
const STEPS = 1_000;
const LONGEST_LIST = 64;

const inPart = (space: Space): Space => ({ ...space, whole: false });

/**
 * The plans that fit a schema. Where the schema sets no bound, as for free text or a list of any length, plans keep what
 * `example` has there.
 */
export function spaceOfSchema(planSchema: z.ZodType, example: unknown): Space {
  return spaceOf(z.toJSONSchema(planSchema, { io: 'input', unrepresentable: 'any' }), example, 'plan');
}

function spaceOf(schema: Schema, example: unknown, path: string): Space {
  const values = schema.enum ?? ('const' in schema ? [schema.const] : LISTED[String(schema.type)]);
  if (values) return among(values, values.indexOf(example as string));
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) {
    const parts = variants.map((variant) => spaceOf(variant, example, path));
    return either(
      parts,
      parts.findIndex((part) => sameJson(part.valueAt(part.start), example)),
    );
  }
  if (schema.type === 'integer' || schema.type === 'number') return spaceOfNumbers(schema, example);
  if (schema.type === 'array') return spaceOfLists(schema, Array.isArray(example) ? example : [], path);
  if (schema.type === 'object') return spaceOfObjects(schema, Object(example), path);
  if (example !== undefined) return inPart(among([example]));
  throw unsearchable(path);
}

const LISTED: Record<string, unknown[] | undefined> = { boolean: [false, true], null: [null] };

function unsearchable(path: string): InvalidResult {
  const advice =
    'Bound it with z.enum or .max, give it a value in the normal form of "hold", or write "choices" or "search".';
  return new InvalidResult(`The general search cannot tell what ${path} may be. ${advice}`);
}

function spaceOfNumbers(schema: Schema, example: unknown): Space {
  const { minimum = -Infinity, maximum = Infinity, multipleOf, type } = schema;
  const [above, below] = [Number(schema.exclusiveMinimum ?? -Infinity), Number(schema.exclusiveMaximum ?? Infinity)];
  const [least, most] = [Math.max(minimum, above), Math.min(maximum, below)];
  const start = Math.min(most, Math.max(least, typeof example === 'number' ? example : 0));
  const [low, high] = [Math.max(least, start - REACH), Math.min(most, start + REACH)];
  const isBounded = low === least && high === most;
  const exactStep = multipleOf ?? (type === 'integer' ? 1 : undefined);
  const step = exactStep ?? ((isBounded && (high - low) / STEPS) || 1);
  const first = exactStep ? Math.ceil(low / step) * step : low;
  const space = numbers(first === above ? first + step : first, high === below ? high - step / 2 : high, step, start);
  return isBounded && exactStep ? space : inPart(space);
}

function spaceOfLists(schema: Schema, example: unknown[], path: string): Space {
  const { prefixItems, items = {}, minItems = 0, maxItems = Infinity } = schema;
  const itemAt = (at: number): Space =>
    spaceOf((prefixItems?.[at] ?? items) as Schema, example[at] ?? example.at(-1), `${path}[${at}]`);
  const first = (length: number): Space[] => Array.from({ length }, (_, at) => itemAt(at));
  if (prefixItems) return together(first(prefixItems.length), (values) => values);

  const isListed = maxItems <= LONGEST_LIST && (example.length === 0 || itemAt(0).whole);
  if (isListed) return lists(first(maxItems), minItems, example.length);
  if (example.length > 0) return inPart(together(first(example.length), (values) => values));
  // Such a list is most often a set of picks, which needs room for each once.
  return inPart(lists(first(Math.max(minItems, Math.min(itemAt(0).count, LONGEST_LIST))), minItems));
}

function spaceOfObjects(schema: Schema, example: Record<string, unknown>, path: string): Space {
  const { properties, required = [], propertyNames, additionalProperties = {} } = schema;
  const listedKeys = properties ? Object.keys(properties) : (propertyNames as Schema | undefined)?.enum?.map(String);
  const keys = listedKeys ?? Object.keys(example);
  if (!listedKeys && keys.length === 0) throw unsearchable(`the keys of ${path}`);
  const space = objects(
    keys.map((key) => {
      const field = spaceOf((properties?.[key] ?? additionalProperties) as Schema, example[key], `${path}.${key}`);
      const hasDefault = Object.hasOwn(Object(properties?.[key]), 'default');
      if (!listedKeys || required.includes(key) || hasDefault) return [key, field];
      return [key, either([among([undefined]), field], Number(key in example))];
    }),
  );
  return listedKeys ? space : inPart(space);
}
