import { z } from 'zod';
import { isRecord } from '../../../../files/shape.ts';

export type Attributes = Record<string, unknown>;

class BadAttribute extends Error {}

/** One request can have a million values, and a schema for each would hold the event loop for seconds. */
export const attributesSchema: z.ZodType<Attributes> = z
  .unknown()
  .optional()
  .transform((pairs, context) => {
    try {
      return attributesOf(pairs);
    } catch (error) {
      if (!(error instanceof BadAttribute)) throw error;
      context.addIssue({
        code: 'custom',
        message: 'must be a list such as [{"key": "a", "value": {"stringValue": "b"}}]',
      });
      return z.NEVER;
    }
  });

function itemsOf(list: unknown): unknown[] {
  if (list === undefined || list === null) return [];
  if (Array.isArray(list)) return list;
  throw new BadAttribute();
}

function attributesOf(pairs: unknown): Attributes {
  return Object.fromEntries(
    itemsOf(pairs).map((pair) => {
      const key = isRecord(pair) && (pair.key ?? '');
      if (!isRecord(pair) || typeof key !== 'string') throw new BadAttribute();
      return [key, plainValue(pair.value)];
    }),
  );
}

function plainValue(given: unknown): unknown {
  if (given === undefined || given === null) return null;
  if (!isRecord(given)) throw new BadAttribute();
  if (isRecord(given.arrayValue)) return itemsOf(given.arrayValue.values).map(plainValue);
  if (isRecord(given.kvlistValue)) return attributesOf(given.kvlistValue.values);
  const number = given.intValue ?? given.doubleValue;
  const value = given.stringValue ?? given.boolValue ?? given.bytesValue ?? number ?? null;
  if (typeof value === 'object' && value !== null) throw new BadAttribute();
  // A number that a double cannot hold stays text.
  return value === number && Math.abs(Number(number)) <= Number.MAX_SAFE_INTEGER ? Number(number) : value;
}
