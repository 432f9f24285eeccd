import { InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';

/** Turns a schema into a parser of an option's text, for commander. */
export function parsedBy<Value>(schema: z.ZodType<Value>): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(`${parsed.error.issues[0]?.message}.`);
    return parsed.data;
  };
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  const error = `Give a whole number from ${min} to ${max}`;
  return parsedBy(z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error)));
}

/** From 0 to 1, or as a percentage. */
export function share(): (text: string) => number {
  const error = 'Give a number from 0 to 1, such as 0.9, or a percentage such as 90%';
  return parsedBy(
    z
      .string()
      .regex(/^(\d+\.?\d*|\.\d+)%?$/, error)
      .transform((text) => (text.endsWith('%') ? Number(`${text.slice(0, -1)}e-2`) : Number(text)))
      .pipe(z.number().max(1, error)),
  );
}

export function partiesOption(): Option {
  return new Option(
    '--parties <files>',
    'of a Genius folder: the profiles that take part, with commas between',
  ).argParser((list) => list.split(',').filter((name) => name.trim() !== ''));
}
