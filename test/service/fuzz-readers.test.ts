import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readAnswer, wordsOf } from '../../agents/model/reading.ts';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { colonsFor } from '../../domains/kit/import/clock-column.ts';
import { placeOf, placeSchema } from '../../domains/kit/import/places.ts';
import { parseWritten } from '../../domains/kit/import/spellings.ts';
import { readReport } from '../../domains/kit/reports/reading.ts';
import { ship } from '../../domains/ship/domain.ts';
import { CaseReader } from '../../features/evaluation/cases/case.ts';
import { rowsOf } from '../../features/evaluation/cases/rows.ts';
import { modelJudge } from '../../features/evaluation/judge/model.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';
import { packagePath } from '../../files/package-path.ts';
import { findJson } from '../../models/json.ts';
import { preset } from '../domains/incidents.ts';
import { scratch } from '../harness/files.ts';
import { anyChange, CRASH, changed, edited, edits, editsWith, readOrRefused, runs } from '../harness/fuzz.ts';

// The importers, tables, traces and records are fuzzed beside their other tests, with the same FUZZ_SEED and FUZZ_TIMES.

const json = JSON.stringify;
const soupOf = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 14 }).map((some) => some.join(''));

describe('a time', () => {
  const instants = fc.noBias(fc.integer({ min: Date.UTC(2001, 0) / 1000, max: Date.UTC(2040, 0) / 1000 }));
  const ORDERS = { 'en-US': 'mdy', 'en-CA': 'mdy', 'sv-SE': 'ymd', ja: 'ymd' };
  const NUMERIC = ['en-US', 'en-CA', 'en-GB', 'en-IN', 'de', 'fr', 'es', 'fi', 'da', 'pl', 'sv-SE', 'ja'];
  const NAMED = ['en-US', 'en-GB', 'en-AU', 'de', 'fr', 'es', 'it', 'nl', 'pt', 'ja'];
  const formats = [
    ...NUMERIC.map((locale) => [locale, 'numeric']),
    ...NAMED.flatMap((locale) => [
      [locale, 'short'],
      [locale, 'long'],
    ]),
  ].map(([locale, month]) => {
    const parts = { year: 'numeric', month, day: 'numeric', hour: 'numeric', minute: '2-digit', second: '2-digit' };
    return [new Intl.DateTimeFormat(locale, { ...parts, timeZone: 'UTC' }), ORDERS[locale] ?? 'dmy'];
  });

  it('is read back as computers in many countries write it', () => {
    const holds = (instant, [format, order]) => {
      const cell = format.format(instant * 1000);
      const written = parseWritten(cell);
      expect([cell, written?.date?.[order] + written?.seconds]).toEqual([cell, instant]);
    };
    fc.assert(fc.property(instants, fc.noBias(fc.constantFrom(...formats)), holds), runs(300));
  });

  it('is a real one or none, whatever the cell holds', () => {
    const scraps = [
      ...'-/.,:+ TZh0９[(',
      '24',
      '60',
      '2020',
      ' pm',
      'Mar',
      ' UTC',
      ' PST',
      ' Asia/Tokyo',
      '-0700',
      '31',
    ];
    const damaged = fc.tuple(
      fc.constantFrom('2020-04-18T21:51:00.5+02:00', 'Sat 18 Apr 2020 9.51 pm EDT'),
      editsWith(scraps),
    );
    const holds = (cell) => {
      const { date, seconds, offsetMinutes } = parseWritten((colonsFor([cell]) ?? String)(cell)) ?? {};
      expect(Object.values(date ?? {}).filter((midnight) => midnight % 86_400 !== 0)).toEqual([]);
      expect((seconds ?? 0) >= 0 && (seconds ?? 0) < 25 * 3600 && Math.abs(offsetMinutes ?? 0) <= 14 * 60).toBe(true);
    };
    fc.assert(
      fc.property(
        fc.oneof(
          soupOf(...scraps),
          damaged.map((pair) => edited(...pair)),
        ),
        holds,
      ),
      runs(500),
    );
  });
});

it('a place is on Earth, or the row says why not', () => {
  const cell = soupOf(...'-+.,°() NWe', '44', '0', '179.9', 'POINT (', '１');
  const holds = (lat, lon, location) => {
    const place = placeOf(lat, lon, location);
    expect(typeof place === 'string' || placeSchema.safeParse(place).success).toBe(true);
  };
  fc.assert(fc.property(cell, cell, cell, holds), runs(200));
});

describe('cases are read or clearly refused', () => {
  const CASE = {
    id: 'a',
    context: { wind: 4 },
    output: 'Go.',
    unverified: ['Bridge down'],
    kind: 'message',
    labels: { grounded: 'pass' },
    reviewed: ['grounded'],
  };
  const TABLE = 'id,context,output,unverified,labels,label.grounded\na,Wind,"Go, now.","[""x""]",grounded=pass,pass\n';
  const expectCases = async (text) => {
    const reader = new CaseReader(['grounded']);
    for (const { id, subject } of (await readOrRefused('c', () => rowsOf(text, 'c').map((row) => reader.read(row)))) ??
      [])
      expect([id, subject.output, subject.context].map((part) => typeof part)).toEqual(['string', 'string', 'string']);
  };

  it('with any value in any field', async () => {
    await expectCases(json({ ...CASE, reviewed: [{ toString: 1 }] }));
    await fc.assert(
      fc.asyncProperty(anyChange, (change) => expectCases(json(changed(CASE, change)))),
      runs(150),
    );
  });

  it('after any slip of the hand', async () => {
    const texts = fc.constantFrom(TABLE, json(CASE), json([CASE], null, 1));
    await fc.assert(
      fc.asyncProperty(texts, edits, (text, changes) => expectCases(edited(text, changes))),
      runs(200),
    );
  });
});

it('a policy is loaded or clearly refused after any slip of the hand', async () => {
  const text = readFileSync(packagePath('features', 'evaluation', 'judge', 'policy.yaml'), 'utf8');
  const file = join(scratch(), 'p.yaml');
  const holds = async (changes) => {
    writeFileSync(file, edited(text, changes));
    expect((await readOrRefused(file, () => loadPolicy(file)))?.criteria.length).not.toBe(0);
  };
  await fc.assert(fc.asyncProperty(edits, holds), runs(30));
});

describe("a model's reply", () => {
  const wrappings = [...'{}[]"\\\n', '```', '```json\n', '\n```\n', '<think>', '</think>', 'Sure. ', '{"a":1}'];
  const replies = (answer) =>
    fc.oneof(
      fc.tuple(soupOf(...wrappings), soupOf(...wrappings)).map(([before, after]) => before + json(answer) + after),
      editsWith(wrappings).map((changes) => edited(json(answer), changes)),
      anyChange.map((change) => json(changed(answer, change))),
    );

  it('gives only JSON that it holds, and is an answer or a mistake that can be explained', () => {
    const holds = (reply) => {
      const found = findJson(reply);
      if (found) expect([reply.includes(found.source), found.value]).toEqual([true, JSON.parse(found.source)]);
      try {
        readAnswer(reply, ['{"a":1}']);
      } catch (error) {
        expect(wordsOf(error)).not.toMatch(CRASH);
      }
    };
    const answers = [
      { messages: [{ text: 'Yes.', type: 'ACCEPT', plan: 'T1' }] },
      { moves: ['ACCEPT T1'], text: 'Yes.' },
    ];
    fc.assert(fc.property(fc.oneof(...answers.map(replies)), holds), runs(300));
  });

  it('gives each criterion one verdict, and none that passes unless it says so', async () => {
    const criteria = [{ id: 'calm', description: 'Is calm.', examples: [], forbid: [] }];
    const verdict = { quote: 'Run', explanation: 'It alarms.', verdict: 'fail' };
    const holds = async (text) => {
      const judge = modelJudge('openai', 'm', 'Judge.', async () => ({ text, problem: null, usage: {} }));
      const { scores } = await judge.assess(criteria, { context: '', output: 'Run!', unverified: [] });
      expect(scores).toMatchObject([{ criterion: 'calm', verdict: expect.stringMatching(/fail|unscored/) }]);
      expect(scores[0].explanation).not.toMatch(CRASH);
    };
    const answers = [{ verdicts: { calm: verdict } }, { verdicts: [{ criterion: 'calm', ...verdict }] }];
    await fc.assert(fc.asyncProperty(fc.oneof(...answers.map(replies)), holds), runs(200));
  });
});

it.each([
  [ship, 'flood-and-fire'],
  [dispatch, 'honest'],
])('a report in any words names a known topic and place, or is asked about (%#)', (domain, name) => {
  const vocabulary = domain.reports.vocabulary(preset(domain, name));
  const [topics, places] = [vocabulary.topics, vocabulary.places].map((terms) => terms.map(({ id }) => id));
  const labels = [...vocabulary.topics, ...vocabulary.places].map(({ label }) => label);
  const words = [...labels, ...'no not but is out in the and drill maybe was , . ? " ( $1 \\ constructor'.split(' ')];
  const word = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom(...words) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
  );
  const holds = (said) => {
    const { topic, place, present, problem } = readReport(vocabulary, said.join(' '));
    if (problem !== null) expect(problem).not.toMatch(/undefined|\[object/);
    else expect([topics.includes(topic), places.includes(place), typeof present]).toEqual([true, true, 'boolean']);
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 14 }), holds), runs(100));
});
