import { z } from 'zod';
import { requireUnique } from '../../../protocol/scenario.ts';

/** One thing that a search can vary. In an ordered one, such as a number, neighbours are alike. */
export interface Gene {
  size: number;
  ordered: boolean;
}

/** A set of values, which a search can list or walk through. */
export interface Space {
  genes: Gene[];
  /** A pick for each gene, from which to set out. */
  start: number[];
  count: number;
  /** False if it leaves out values that are allowed, so that trying them all proves nothing. */
  whole: boolean;
  /** Several lists of picks may give the same value. */
  valueAt(picks: number[]): unknown;
  all(): unknown[];
}

export function among(values: readonly unknown[], start = 0): Space {
  return {
    genes: [{ size: values.length, ordered: false }],
    start: [Math.max(0, start)],
    count: values.length,
    whole: true,
    valueAt: ([pick = 0]) => values[pick],
    all: () => [...values],
  };
}

export function numbers(min: number, max: number, step = 1, start = min): Space {
  // Steps such as 0.1 do not add up exactly.
  const tidy = (number: number): number => Number(number.toPrecision(15));
  const size = Math.floor(tidy((max - min) / step)) + 1;
  const valueAt = ([pick = 0]: number[]): number => tidy(min + tidy(pick * step));
  return {
    genes: [{ size, ordered: true }],
    start: [Math.min(size - 1, Math.max(0, Math.round((start - min) / step)))],
    count: size,
    whole: true,
    valueAt,
    all: () => Array.from({ length: size }, (_, pick) => valueAt([pick])),
  };
}

/** A value from each part, put together by `build`. */
export function together(parts: Space[], build: (values: unknown[]) => unknown): Space {
  return {
    genes: parts.flatMap(({ genes }) => genes),
    start: parts.flatMap(({ start }) => start),
    count: parts.reduce((product, { count }) => product * count, 1),
    whole: parts.every(({ whole }) => whole),
    valueAt(picks) {
      let at = 0;
      return build(
        parts.map((part) => {
          at += part.genes.length;
          return part.valueAt(picks.slice(at - part.genes.length, at));
        }),
      );
    },
    all: () =>
      parts
        .map((part) => part.all())
        .reduce<unknown[][]>((rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])), [[]])
        .map(build),
  };
}

/** A value from any one of the parts. */
export function either(parts: Space[], start = 0): Space {
  return {
    ...together([among([...parts.keys()], start), ...parts], ([which, ...values]) => values[which as number]),
    count: parts.reduce((sum, { count }) => sum + count, 0),
    all: () => parts.flatMap((part) => part.all()),
  };
}

/** Lists that take a value from each of the first few parts, and have at least `fewest`. */
export function lists(parts: Space[], fewest: number, start = fewest): Space {
  const lengths = numbers(fewest, parts.length, 1, start);
  const ofLength = lengths.all().map((length) => together(parts.slice(0, length as number), (values) => values));
  return {
    ...together([lengths, ...parts], ([length, ...values]) => values.slice(0, length as number)),
    count: ofLength.reduce((sum, { count }) => sum + count, 0),
    all: () => ofLength.flatMap((part) => part.all()),
  };
}

/** An object with a value from each field's space. A field whose value is undefined is left out. */
export function objects(fields: [string, Space][]): Space {
  return together(
    fields.map(([, space]) => space),
    (values) =>
      Object.fromEntries(fields.flatMap(([name], at) => (values[at] === undefined ? [] : [[name, values[at]]]))),
  );
}

const CHOICE_LIMITS = { choices: 200, options: 1_000, magnitude: 1_000_000_000 } as const;

export const optionSchema = z.union([z.string().min(1).max(100), z.number(), z.boolean()], {
  error: 'expected a word, a number, true or false',
});

const boundSchema = z.int().min(-CHOICE_LIMITS.magnitude).max(CHOICE_LIMITS.magnitude);

const choiceSchema = z
  .strictObject({
    id: z.string().min(1).max(100),
    options: z.array(optionSchema).min(1).max(CHOICE_LIMITS.options).optional(),
    min: boundSchema.optional().describe('The least whole number that may be chosen.'),
    max: boundSchema.optional(),
  })
  .superRefine(({ id, options, min, max }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    if (id === '__proto__') refuse('choose another id');
    if (options ? (min ?? max) !== undefined : min === undefined || max === undefined)
      refuse('give either "options", or both "min" and "max"');
    else if ((min ?? 0) > (max ?? 0)) refuse('"min" is above "max"; swap them');
    requireUnique(context, options?.map(String) ?? [], (index) => ['options', index]);
  });

export const choicesSchema = z
  .array(choiceSchema)
  .min(1)
  .max(CHOICE_LIMITS.choices)
  .superRefine((choices, context) => {
    const ids = choices.map(({ id }) => id);
    requireUnique(context, ids, (index) => [index, 'id']);
  });

/** One of a list of options, or a whole number from `min` to `max`. */
export type Choice = z.infer<typeof choiceSchema>;

/** The objects that give each choice a value, under its id. */
export function spaceOfChoices(choices: Choice[]): Space {
  return objects(
    choices.map(({ id, options, min = 0, max = 0 }) => [id, options ? among(options) : numbers(min, max)]),
  );
}
