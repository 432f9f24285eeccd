import fc from 'fast-check';
import { expect } from 'vitest';

// FUZZ_SEED and FUZZ_TIMES make a longer search.
export const runs = (count) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_TIMES ?? 1),
  endOnFailure: true,
});

/** How JavaScript words a crash, which must never pass for an explanation. */
export const CRASH = /TypeError|RangeError|Cannot read prop|is not (a function|iterable)|\[object Object\]|call stack/;

const place = fc.noBias(fc.nat());
export const syntax = [
  ...'\n\t"\',;:#&*!|>?[]{}-0\0\uD800',
  ': ',
  '- ',
  '*a',
  '&a ',
  '<<: ',
  '!!binary ',
  '!!set ',
  '---\n',
];
/** Up to three cuts, each filled with one of `scraps` or with any text. */
export const editsWith = (scraps) =>
  fc.array(fc.tuple(place, fc.nat(12), fc.oneof(fc.constantFrom(...scraps), fc.string({ maxLength: 4 }))), {
    minLength: 1,
    maxLength: 3,
  });
export const edits = editsWith(syntax);
export const edited = (text, changes) =>
  changes.reduce(
    (was, [at, cut, put]) => was.slice(0, at % was.length) + put + was.slice((at % was.length) + cut),
    text,
  );

const awkward = [0, -1, 0.5, 1e9, 2 ** 53 - 1, 1e308, '', ' ', '__proto__', 'constructor', null, true, [], {}, [[]]];
const anyValue = fc.oneof(fc.constantFrom(...awkward, { toString: 1 }), fc.jsonValue({ maxDepth: 2 }));
export const anyChange = fc.tuple(
  place,
  fc.oneof(
    { weight: 3, arbitrary: anyValue.map((value) => ({ value })) },
    { weight: 1, arbitrary: fc.record({ copyOf: place }) },
    { weight: 1, arbitrary: fc.constant({ remove: true }) },
  ),
);

/** A copy in which one field is replaced, removed, or given the value of another. Every kind of field is as likely. */
export function changed(original, [at, change]) {
  const copy = structuredClone(original);
  const byKind = new Map();
  const visit = (holder, path) => {
    for (const key of Object.keys(holder)) {
      const kind = `${path}.${Array.isArray(holder) ? '*' : key}`;
      byKind
        .set(kind, byKind.get(kind) ?? [])
        .get(kind)
        .push([holder, key]);
      if (holder[key] instanceof Object) visit(holder[key], kind);
    }
  };
  visit(copy, '');
  const field = (draw) => {
    const fields = [...byKind.values()][draw % byKind.size];
    return fields[Math.floor(draw / byKind.size) % fields.length];
  };
  const [holder, key] = field(at);
  const [otherHolder, otherKey] = field(change.copyOf ?? 0);
  if (!change.remove) holder[key] = structuredClone('value' in change ? change.value : otherHolder[otherKey]);
  else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
  return copy;
}

/** Gives what was read, or undefined after a refusal that names `file` and tells of no crash. */
export async function readOrRefused(file, read) {
  try {
    return await read();
  } catch (error) {
    if (error.kind !== 'invalid') throw error;
    expect(error.message).toContain(file);
    expect(error.message).not.toMatch(CRASH);
    return undefined;
  }
}
