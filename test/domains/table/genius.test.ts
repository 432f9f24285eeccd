import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { table } from '../../../domains/table/domain.ts';
import { loadScenario } from '../../../service/scenario/load.ts';
import { scratch } from '../../harness/files.ts';
import { edited, editsWith, readOrRefused, runs } from '../../harness/fuzz.ts';

const issues = (evaluations = [], line = '') => `<objective index="0" name="trip">
<issue index="1" name="Stay" type="discrete">
${['B&B', 'tent & stove', '€90 hotel'].map((value, at) => `<item index="${at + 1}" value="${value}"${evaluations[at] === undefined ? '' : ` evaluation="${evaluations[at]}"`}> </item>`).join('\n')}
</issue>
<issue index="2" name="Nights" lowerbound="2" upperbound="4" type="integer">${line}</issue>`;

const DOMAIN = `<negotiation_template><utility_space>${issues()}</objective></utility_space></negotiation_template>`;

const profile = (evaluations, weights, reservation = 0) => `<utility_space>
${issues(evaluations, '<evaluator slope="0.4" offset="0.3" ftype="linear"> </evaluator>')}
${weights.map((value, at) => `<weight index="${at + 1}" value="${value}"> </weight>`).join('\n')}
</objective><reservation value="${reservation}"> </reservation></utility_space>`;

const ANA = profile([1, 2, 4], [3, 1], 0.4);
const FILES = {
  'trip.xml': DOMAIN,
  'p2.xml': ANA,
  'p10.xml': profile([5, 5, 0], [0.5, 0.5]),
  'new.xml': profile([], [0, 0]),
};

const load = async (changes = {}, parties = undefined) =>
  (await loadScenario(scratch({ ...FILES, ...changes }), [table], parties)).scenario;

test('a Genius folder becomes a table of its filled-in profiles, with the utilities that Genius gives', async () => {
  const { issues, parties, rule, description } = await load();
  expect(issues).toEqual([
    { id: 'Stay', options: ['B&B', 'tent & stove', '€90 hotel'] },
    { id: 'Nights', options: ['2', '3', '4'] },
  ]);
  expect([parties.map(({ id }) => id), rule, description]).toEqual([
    ['p2', 'p10'],
    'unanimous',
    expect.stringContaining('new.xml'),
  ]);
  // The line starts at the lower bound, and is cut off at 1.
  const near = (values) => values.map((value) => expect.closeTo(value, 9));
  expect(parties[0]).toMatchObject({
    threshold: 0.4,
    scores: { Stay: near([0.1875, 0.375, 0.75]), Nights: near([0.075, 0.175, 0.25]) },
  });
});

test('--parties chooses profiles, in its order, however their names are typed', async () => {
  const { parties } = await load({ 'broken.xml': '<utility_space><' }, ['P10', ' somewhere/p2.xml']);
  expect(parties.map(({ id }) => id)).toEqual(['p10', 'p2']);
});

test.each([
  ['in the code page of Windows', Buffer.from(ANA.replace('€', '\x80'), 'latin1')],
  ['with a byte order mark and CRLF', `\ufeff${ANA.replaceAll('\n', '\r\n')}`],
  [
    'with escaped ampersands and a declaration',
    `<?xml version="1.0" encoding="UTF-8"?>\n${ANA.replaceAll('&', '&amp;')}`,
  ],
  ['with its items in another order', ANA.replace(/(<item index="1".*\n)(<item.*\n)/, '$2$1')],
])('a profile saved %s gives the same table', async (_name, saved) => {
  expect((await load({ 'p2.xml': saved })).parties).toEqual((await load()).parties);
});

describe('the cause is named', () => {
  test.each([
    [{}, ['p3'], /has no "p3". Did you mean/],
    [{}, ['p2', 'p2.xml'], /names p2.xml twice/],
    [{}, ['trip.xml'], /trip.xml is not a profile/],
    [{}, ['new'], /new.xml: is not filled in/],
    [{ 'copy.xml': DOMAIN }, undefined, /one domain file.*copy.xml and trip.xml/],
    [
      { 'p2.xml': ANA.replace('evaluation="2"', 'evaluation="two"') },
      undefined,
      /p2.xml:5: .*"evaluation", and has "two"/,
    ],
    [{ 'p2.xml': ANA.replace('B&B', 'Inn') }, undefined, /p2.xml:3: "Stay" lacks the option "B&B"/],
    [{ 'p2.xml': ANA.replace('linear', 'triangular') }, undefined, /"Nights" needs a linear/],
    [{ 'p2.xml': ANA.slice(0, 200) }, undefined, /p2.xml:\d+: is not well-formed/],
    [{ 'trip.xml': DOMAIN.replace('"integer"', '"real"') }, undefined, /"Nights" is of the type "real"/],
    [{ 'trip.xml': DOMAIN.replace('upperbound="4"', 'upperbound="1e9"') }, undefined, /1 to 1000 whole numbers/],
    [
      Object.fromEntries(Array.from({ length: 15 }, (_none, at) => [`q${at}.xml`, ANA])),
      undefined,
      /17 profiles.*--parties/,
    ],
  ])('%#', (changes, parties, message) => expect(load(changes, parties)).rejects.toThrow(message));

  test('when --parties is given for something else', () =>
    expect(loadScenario('table/clinic', [table], ['a'])).rejects.toThrow('not a Genius folder'));
});

test('a damaged file gives a table of finite scores, or a refusal that names the folder', async () => {
  const scraps = [...'<>/"&=-0é\0\n', '1e999', 'NaN', '__proto__', '<!--', '<item/>', '<issue name="Stay"/>'];
  const holds = async (name, changes, encoding) => {
    const folder = scratch({ ...FILES, [name]: Buffer.from(edited(FILES[name], changes), encoding) });
    const loaded = await readOrRefused(folder, () => loadScenario(folder, [table]));
    const scores = loaded?.scenario.parties.flatMap((party) => Object.values(party.scores).flat()) ?? [];
    expect(scores.filter((score) => !Number.isFinite(score))).toEqual([]);
  };
  const [names, encodings] = [fc.constantFrom('trip.xml', 'p2.xml'), fc.constantFrom('utf8', 'utf8', 'latin1')];
  await fc.assert(fc.asyncProperty(names, editsWith(scraps), encodings, holds), runs(40));
});
