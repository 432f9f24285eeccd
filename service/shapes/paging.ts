import { z } from 'zod';

export function pageSize(fallback: number, max: number): z.ZodDefault<z.ZodCoercedNumber> {
  return z.coerce.number().int().min(1).max(max).default(fallback);
}

/** A seq, round or other count in a path or a query. The bound is that of an integer column. */
export const ordinalSchema = z.coerce.number().int().min(0).max(0x7fff_ffff);

export const cursorSchema = z.string().max(300).optional().describe('The `next` of the page before.');

export const nextSchema = z.string().nullable().describe('The `cursor` of the next page, or null on the last.');
