import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sameJson } from '../../protocol/canonical.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { runs } from '../harness/fuzz.ts';
import { KEYS } from '../simulation/deployment.ts';
import { eventfulRecord, PINS, parse, print, rechain, verify } from './forgery.ts';

const TEXT = await eventfulRecord();
const COUNT = parse(TEXT).length;
const GOOD = {
  valid: true,
  complete: true,
  keysPinned: false,
  forecasts: 'reproduced',
  unchecked: [],
  entries: COUNT,
  error: null,
};
const STRANGER = deriveKeyring('stranger');

const failsAt = (seq, problem) => ({ valid: false, error: { seq, problem: expect.stringContaining(problem) } });

describe('a sound record', () => {
  test('passes, with or without pinned keys', () => {
    expect(verify(TEXT)).toEqual(GOOD);
    expect(verify(TEXT, PINS)).toEqual({ ...GOOD, keysPinned: true });
  });

  test.each([
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['CR alone', TEXT.replaceAll('\n', '\r')],
    ['blank lines and trailing spaces', `\n${TEXT.replaceAll('\n', '  \n\n')}`],
    ['a byte order mark', `\uFEFF${TEXT}`],
    ['no last newline', TEXT.trim()],
    [
      'other spacing and field order',
      parse(TEXT)
        .map(({ seq, ...rest }) => JSON.stringify({ ...rest, seq }, null, 1).replaceAll('\n', ''))
        .join('\n'),
    ],
  ])('is unchanged by %s', (_name, text) => expect(verify(text)).toEqual(GOOD));

  test('of an open incident is valid but not complete', () => {
    expect(verify(rechain(parse(TEXT).toSpliced(-3, 2), KEYS.service))).toMatchObject({ valid: true, complete: false });
  });

  test('from another version of the simulator has its forecasts unchecked', () => {
    const entries = parse(TEXT);
    entries[0].data.domainVersion = '0';
    expect(verify(rechain(entries, KEYS.service), PINS)).toMatchObject({ valid: true, forecasts: 'unchecked' });
  });
});

describe('a damaged record fails at its first bad entry', () => {
  const edited = () => parse(TEXT).map((entry) => (entry.seq === 5 ? { ...entry, at: '2031-01-01T00:00:00Z' } : entry));

  test.each([
    ['edited', print(edited()), 5, 'edited'],
    ['reordered', print(parse(TEXT).toSpliced(2, 2, ...parse(TEXT).slice(2, 4).reverse())), 3, 'reordered'],
    ['missing an entry', print(parse(TEXT).toSpliced(6, 1)), 7, 'removed'],
    ['cut between lines', print(parse(TEXT).slice(0, 9)), 10, 'cut short'],
    ['cut within a line', TEXT.slice(0, -20), COUNT, 'cut short'],
    ['empty', '', 1, 'cut short'],
    ['re-hashed', rechain(edited()), COUNT, 're-hashed'],
    ['cut, with its old seal re-hashed', rechain(parse(TEXT).toSpliced(-3, 2)), COUNT - 2, 're-hashed'],
    ['sealed under another key', rechain(edited(), STRANGER.service), COUNT, 'seal'],
    ['continued after its seal', TEXT + TEXT, COUNT + 1, 'after the seal'],
    ['given a field twice', TEXT.replace('"basis":', '"basis":"human","basis":'), 22, 'twice'],
    ['given a field that parsers hide', TEXT.replace('{"seq":2,', '{"__proto__":1,"seq":2,'), 2, ''],
    ['given an endless number for null', TEXT.replace('"round":null', '"round":1e999'), 1, 'not JSON'],
    ['nested without end', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, 1, ''],
  ])('%s', (_name, text, seq, problem) => expect(verify(text)).toMatchObject(failsAt(seq, problem)));

  test('the line is named as well as the entry', () => {
    expect(verify(`\n\n${print(edited())}`).error).toMatchObject({ seq: 5, line: 7 });
  });

  test('only pinned keys show that a record was remade under another service key', () => {
    const entries = edited();
    entries[0].data.serviceKey = STRANGER.service.publicKey;
    const text = rechain(entries, STRANGER.service);
    expect(verify(text)).toEqual(GOOD);
    expect(verify(text, { serviceKey: PINS.serviceKey })).toMatchObject(failsAt(1, 'not the pinned one'));
  });

  test("pinned agents' keys must all match", () => {
    const [a] = PINS.agents;
    expect(verify(TEXT, { ...PINS, agents: [a] })).toMatchObject(failsAt(1, 'no key is pinned for agent "b"'));
    expect(verify(TEXT, { ...PINS, agents: [a, { ...a, id: 'b' }] })).toMatchObject(failsAt(1, 'agent "b"'));
  });
});

describe('fuzzing', () => {
  test('a changed text never throws, and passes only if it still says the same', () => {
    const insertion = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom('\n', '"', '\\', '0', '-', 'e9', '\uD800'));
    const holds = (at, removed, inserted) => {
      const text = TEXT.slice(0, at) + inserted + TEXT.slice(at + removed);
      return !verify(text).valid || sameJson(parse(text.replace(/\n\s*\n/g, '\n')), parse(TEXT));
    };
    fc.assert(fc.property(fc.noBias(fc.nat(TEXT.length)), fc.nat(3), insertion, holds), runs(150));
  });

  test('any value in any field, re-hashed without the service key, never throws or passes', () => {
    const fieldsOf = (holder) =>
      Object.keys(holder).flatMap((key) => [
        [holder, key],
        ...(holder[key] instanceof Object ? fieldsOf(holder[key]) : []),
      ]);
    const holds = (index, value) => {
      const entries = parse(TEXT);
      const fields = entries.slice(0, -1).flatMap(fieldsOf);
      const [holder, key] = fields[index % fields.length];
      holder[key] = value;
      const text = rechain(entries);
      return !verify(text).valid || text === TEXT;
    };
    fc.assert(fc.property(fc.noBias(fc.nat()), fc.jsonValue({ maxDepth: 2 }), holds), runs(100));
  });
});
