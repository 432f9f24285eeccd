import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonical } from '../../protocol/canonical.ts';
import { deriveSigner, isSignedBy } from '../../protocol/signature.ts';

it('writes any JSON value as the RFC 8785 library does with which 0.1.0 hashed its records', () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`${index}`, index / 7]));
  const awkward = { '\ud83d\ude00': -0, '\ufb33': 1e21, 10: '\ud800', 9: '\u007f\u2028', length: 1, toJSON: 2 };
  const property = fc.property(
    fc.jsonValue({ stringUnit: 'binary' }),
    (value) => canonical(value) === canonicalize(value),
  );
  fc.assert(property, { seed: 1, numRuns: 300, examples: [[many], [awkward], [JSON.parse('{"__proto__":1}')]] });
});

it('leaves out what is undefined, and refuses what has no JSON form', () => {
  expect([canonical({ a: undefined, b: [undefined] }), canonical(undefined)]).toEqual(['{"b":[null]}', 'null']);
  const cycle = {};
  cycle.self = cycle;
  for (const value of [Number.NaN, Infinity, 1n, cycle]) expect(() => canonical({ value })).toThrow();
});

it('does not take a signature that it has just accepted for another text or key', () => {
  const [ana, ben] = ['ana', 'ben'].map((name) => deriveSigner('secret', name));
  const signature = ana.sign('yes');
  expect(isSignedBy(ana.publicKey, 'yes', signature)).toBe(true);
  expect(isSignedBy(ana.publicKey, 'no', signature)).toBe(false);
  expect(isSignedBy(ben.publicKey, 'yes', signature)).toBe(false);
  expect(isSignedBy(ana.publicKey, 'yes', ben.sign('yes'))).toBe(false);
});
