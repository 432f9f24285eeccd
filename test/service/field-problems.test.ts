import { expect, it } from 'vitest';
import { z } from 'zod';
import { parseRequest } from '../../files/field-problems.ts';

const schema = z.strictObject({
  reason: z.string().trim().min(1).max(5).optional(),
  wind: z.object({ kph: z.int().max(150), from: z.enum(['north', 'south']) }).optional(),
  name: z.string().regex(/^\w+$/, 'use letters and digits').optional(),
  move: z
    .discriminatedUnion('kind', [z.object({ kind: z.literal('a') }), z.object({ kind: z.literal('b') })])
    .optional(),
});

it.each([
  [{ reason: '   ' }, 'reason', 'The reason cannot be blank.'],
  [{ reason: 'too long' }, 'reason', 'The reason can have up to 5 characters.'],
  [{ reason: 7 }, 'reason', 'The reason must be text.'],
  [{ wind: { from: 'north' } }, 'wind.kph', 'The field "wind.kph" is missing.'],
  [{ wind: { from: 'north', kph: 151 } }, 'wind.kph', 'The field "wind.kph" must be at most 150.'],
  [{ wind: { from: 'up', kph: 1 } }, 'wind.from', 'The field "wind.from" must be "north" or "south".'],
  [{ name: 'a b' }, 'name', 'The name is not valid: use letters and digits.'],
  [{ move: { kind: 'c' } }, 'move.kind', 'The field "move.kind" must be "a" or "b".'],
  [{ resaon: 'x' }, '', 'The request has no field "resaon".'],
])('%j is refused in a plain sentence', (body, field, message) => {
  expect(() => parseRequest(schema, body)).toThrow(
    expect.objectContaining({ message, problems: [{ field, message }] }),
  );
});
