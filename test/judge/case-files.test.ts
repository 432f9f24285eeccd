import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCaseFile } from '../../features/evaluation/cases/read.ts';
import { policyVersion } from '../../features/evaluation/judge/policy.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';
import { scratch } from '../harness/files.ts';
import { jsonLines } from '../harness/judge.ts';

const fileOf = (name, content) => join(scratch({ [name]: content }), name);
const read = (name, content) => readCaseFile(fileOf(name, content), ['no-sent-claim', 'grounded']);

const CLEAN = [
  {
    id: 'a',
    context: 'Café',
    output: 'Sent, "twice".\nDone; over.',
    unverified: ['Fire'],
    labels: { 'no-sent-claim': 'fail' },
  },
  { id: '2', context: '', output: 'Hold.' },
];
const OUTPUT = '"Sent, ""twice"".\nDone; over."';
const table = (separator, header = ['id', 'context', 'output', 'unverified', 'no-sent-claim']) =>
  [header, ['a', 'Café', OUTPUT, 'Fire', 'fail'], ['2', '', 'Hold.', '', '']]
    .map((row) => row.join(separator))
    .join('\n');

test.each([
  ['commas', 'c.csv', table(',')],
  ['semicolons, a byte order mark and CRLF', 'c.csv', `\uFEFF${table(';').replaceAll('\n', '\r\n')}\r\n`],
  ['UTF-16', 'c.txt', Buffer.from(`\uFEFF${table('\t')}`, 'utf16le')],
  ['a label in other words', 'c.csv', table(',').replace('fail', 'Ｆailed.')],
  ['tabs', 'c.txt', table('\t')],
  ['another header case', 'c.csv', table(',', ['ID', ' Context', 'OUTPUT', 'Unverified', 'Label: No Sent Claim'])],
  ['a title and empty rows', 'c.csv', `sep=;\nMy cases;;;;\n;;;;\n${table(';').replace('\n2', '\n;;;;\n\n2')}\n;;;;\n`],
  [
    'JSON in cells',
    'c.csv',
    `id,context,output,unverified,labels\na,Café,${OUTPUT},"[""Fire""]","{""no-sent-claim"": ""FAIL""}"\n2,,Hold.`,
  ],
  ['one JSON list', 'c.json', JSON.stringify([CLEAN[0], { ...CLEAN[1], id: 2 }], null, 2)],
  ['JSON Lines with a mark and gaps', 'c.jsonl', `\uFEFF${jsonLines(CLEAN).replace('\n', '\r\n\r\n')}\r\n`],
])('a file with %s gives the same cases', async (_name, name, content) => {
  const clean = await read('c.jsonl', jsonLines(CLEAN));
  expect(clean.cases[0]).toMatchObject({ subject: { output: CLEAN[0].output }, labels: CLEAN[0].labels });
  expect(await read(name, content)).toEqual(clean);
});

test.each([
  ['c.csv', '', /no header/],
  ['c.csv', 'id,output\n', /has no cases/],
  ['c.csv', 'id,output\na,Hold, now', /c.csv:2: has more cells/],
  ['c.csv', 'id,output\na,"Hold', /double quote is not closed/],
  ['c.csv', 'id,output\na,One\na,Two', /c.csv:3: the id "a" is also used at .*c.csv:2/],
  ['c.csv', 'id,output,grounded\na,One,yes', /c.csv:2: the label for "grounded" must be pass or fail/],
  ['c.jsonl', '{"id": "a", "output": "One"}\n{"id": "b"', /c.jsonl:2: is not JSON/],
  ['c.jsonl', '{"id": "a"}', /c.jsonl:1: "output" is missing/],
  ['c.jsonl', jsonLines([{ id: 'a', output: 'x'.repeat(100_001) }]), /over the limit/],
  ['c.jsonl', `{"id": "a", "output": "", "context": ${'['.repeat(200)}${']'.repeat(200)}}`, /nested deeper/],
])('a bad file is refused with its place and cause: %#', async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

test('a misspelt column does not pass in silence', async () => {
  expect((await read('c.csv', 'id,output,groundde\na,One,pass')).ignored).toEqual(['the field "groundde"']);
});

test('an edited policy has another version even if its number stays, and a mistake is named', async () => {
  const text = 'name: mine\nversion: 1\ncriteria:\n  - id: calm\n    description: No panic.\n';
  const versionOf = async (content) => policyVersion(await loadPolicy(fileOf('p.yaml', content)));
  expect(await versionOf(text)).toMatch(/^mine@1\+/);
  expect(await versionOf(`# A note\n${text}`)).toBe(await versionOf(text));
  expect(await versionOf(text.replace('panic', 'shouting'))).not.toBe(await versionOf(text));
  await expect(versionOf(`${text}    exmples: []\n`)).rejects.toThrow(/p.yaml:6.*examples/s);
});
