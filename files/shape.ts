import type { z } from 'zod';
import { spelling } from './spelling.ts';

/** The JSON Schemas of which a value must fit one. */
export type Shape = z.core.JSONSchema.JSONSchema[];

function alternatives(schema: unknown): Shape {
  if (!isRecord(schema)) return [];
  const { anyOf, oneOf } = schema as Shape[number];
  return (anyOf ?? oneOf)?.flatMap(alternatives) ?? [schema];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function shapeAt(shape: Shape, step: PropertyKey): Shape {
  return shape.flatMap(alternatives).flatMap(({ properties = {}, additionalProperties, prefixItems, items }) => {
    if (typeof step === 'number') return alternatives(prefixItems?.[step] ?? items);
    return alternatives(Object.hasOwn(properties, step) ? properties[String(step)] : additionalProperties);
  });
}

export function fieldsOf(shape: Shape): string[] {
  return [...new Set(shape.flatMap(alternatives).flatMap(({ properties = {} }) => Object.keys(properties)))];
}

export function wordsOf(shape: Shape): string[] {
  return shape.flatMap((schema) => schema.enum ?? [schema.const]).filter((word) => typeof word === 'string');
}

/**
 * Rewrites what can mean only one thing: field names and fixed words in another letter case, numbers in quotes, names
 * that YAML read as numbers or as true, and fields left empty. `typed` is that of the value's `Source`.
 */
export function tidy(value: unknown, shape: Shape, typed: unknown = value): unknown {
  if (Array.isArray(value)) return value.map((item, index) => tidy(item, shapeAt(shape, index), Object(typed)[index]));
  if (isRecord(value)) return tidyFields(value, shape, Object(typed));
  const allows = (type: string): boolean => shape.some((schema) => schema.type === type);
  const numeric = allows('number') || allows('integer');
  if (typeof value === 'number') return allows('string') && !numeric ? String(typed) : value;
  if (typeof value === 'boolean') return allows('string') && !allows('boolean') ? String(value) : value;
  if (typeof value !== 'string') return value;
  const digits = value.replace(/[＋－−．０-９]/g, (sign) => sign.replace('−', '-').normalize('NFKC'));
  if (numeric && !allows('string') && /^\s*[+-]?\d+(\.\d+)?\s*$/.test(digits)) return Number(digits);
  const words = wordsOf(shape);
  return words.includes(value) ? value : (words.find((word) => spelling(word) === spelling(value)) ?? value);
}

/** At the top of a file, a field whose name starts with "x-" only holds anchors, as in a Compose file. */
export function withoutAnchorFields(value: unknown, shape: Shape): unknown {
  if (!isRecord(value)) return value;
  const fields = fieldsOf(shape).map(spelling);
  return Object.fromEntries(
    Object.entries(value).filter(([key]) => !/^x-/i.test(key) || fields.includes(spelling(key))),
  );
}

function tidyFields(
  value: Record<string, unknown>,
  shape: Shape,
  typed: Record<string, unknown>,
): Record<string, unknown> {
  const fields = fieldsOf(shape);
  const taken = new Set(Object.keys(value));
  const entries = Object.entries(value).flatMap(([given, inner]) => {
    const key = fields.find((field) => !taken.has(field) && spelling(field) === spelling(given)) ?? given;
    taken.add(key);
    const innerShape = shapeAt(shape, key);
    const leftEmpty = inner === null && fields.includes(key) && !innerShape.some(({ type }) => type === 'null');
    return leftEmpty ? [] : [[key, tidy(inner, innerShape, Object.hasOwn(typed, given) ? typed[given] : inner)]];
  });
  return Object.fromEntries(entries);
}
