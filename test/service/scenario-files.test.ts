import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EXTERNAL } from '../../domains/external/domain.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { packagePath } from '../../files/package-path.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { presetNames } from '../../service/scenario/presets.ts';
import { scenarioJsonSchema } from '../../service/scenario/validate.ts';
import { scratch } from '../harness/files.ts';

const CLEAN = `domain: table
name: Clinic
rule: unanimous
issues:
  - { id: site, options: [north, south] }
  - { id: hours, options: [day, night, both] }
parties:
  - id: health
    threshold: 60
    scores: { site: [40, 10], hours: [20, 10, 60] }
  - id: budget
    threshold: 45
    scores: { site: [20, 50], hours: [50, 40, 25] }
`;

async function load(files, name = '') {
  const folder = scratch(files);
  return loadScenario(join(folder, name)).then(
    ({ scenario }) => scenario,
    (error) => `${error.kind}: ${error.message.replaceAll(`${folder}/`, '')}`,
  );
}

const loadText = (text) => load({ 's.yaml': text }, 's.yaml');

describe('a scenario file', () => {
  it.each([
    ['a byte order mark', `\uFEFF${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['trailing spaces and empty lines', CLEAN.replaceAll('\n', '  \n\n')],
    [
      'another letter case',
      CLEAN.replace('domain: table', 'Domain: Table')
        .replace('unanimous', 'UNANIMOUS')
        .replace('threshold', 'Threshold'),
    ],
    ['numbers in quotes', CLEAN.replace('threshold: 60', 'threshold: "60"')],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['full-width letters and digits', CLEAN.replace('table', 'ｔａｂｌｅ').replace('threshold: 60', 'threshold: ６０')],
    [
      'a merge from a field of anchors',
      `x-usual: &usual { threshold: 45 }\n${CLEAN.replace('threshold: 45', '<<: *usual')}`,
    ],
    ['a field left empty', `${CLEAN}script:\n`],
    ["an editor's hint", `$schema: ./scenario.schema.json\n${CLEAN}`],
  ])('reads the same with %s', async (_name, text) => {
    const clean = await loadText(CLEAN);
    expect(clean).toMatchObject({ name: 'Clinic' });
    expect(await loadText(text)).toEqual(clean);
  });

  it('keeps names that look like numbers as they were typed', async () => {
    const text = CLEAN.replaceAll('site', '2.10')
      .replace('day, night, both', '1.10, 1.1, true')
      .replace('health', '007');
    expect(await loadText(text.replace('threshold: 60', 'threshold: 60.0'))).toMatchObject({
      issues: [{ id: '2.10' }, { options: ['1.10', '1.1', 'true'] }],
      parties: [{ id: '007', threshold: 60, scores: { '2.10': [40, 10] } }, { id: 'budget' }],
    });
  });

  it.each(['मुंबई', 'ไฟป่า', 'آتش\u200cنشانی', 'ශ්\u200dරී', 'ドクター・ヘリ', 'e\u0301cole'])(
    'takes the id %s',
    async (id) => {
      const { parties, agents } = await loadText(
        `${CLEAN.replace('health', id)}agents: { ${id.normalize()}: { kind: rules } }`,
      );
      expect([parties[0].id, ...Object.keys(agents)]).toEqual([id, id]);
    },
  );

  it.each([
    [
      CLEAN.replace('threshold: 45', 'treshold: 45'),
      's.yaml:12: parties[1].treshold: is not a field here. Did you mean "threshold"?',
    ],
    [CLEAN.replace('threshold: 45', 'threshold: lots'), 's.yaml:12: parties[1].threshold: is "lots". Write a number'],
    [CLEAN.replace('    threshold: 45\n', ''), 's.yaml:11: parties[1].threshold: is missing. Add it'],
    [CLEAN.replace('[20, 50]', '[20]'), 's.yaml:13: parties[1].scores.site: "site" has 2 options and 1 scores here'],
    [CLEAN.replace('site: [20, 50]', 'sight: [20, 50]'), 's.yaml:13: parties[1].scores.sight: "sight" is not known.'],
    [CLEAN.replace('id: budget', 'id: health'), 's.yaml:11: parties[1].id: "health" is used twice'],
    [
      CLEAN.replace('unanimous', '{ atLeast: 2, including: [helth] }'),
      's.yaml:3: rule.including[0]: "helth" is not known. Did you mean "health"?',
    ],
    [CLEAN.replace('unanimous', 'most'), 's.yaml:3: rule: write "unanimous", or'],
    [
      `${CLEAN}agents: { budgit: { kind: rules } }\n`,
      's.yaml:14: agents.budgit: "budgit" is not known. Did you mean "budget"?',
    ],
    [
      `${CLEAN}script:\n  - atSeconds: 0\n    evidence: { id: e, kind: option-withdraw }\n`,
      's.yaml:16: script[0].evidence.kind: "option-withdraw" is not known. Did you mean "option-withdrawn"?',
    ],
    [
      `${CLEAN}script:\n  - evidence: { id: e, kind: option-withdrawn, issue: site, option: north }\n`,
      's.yaml:15: script[0]: say when it arrives',
    ],
    [`${CLEAN}name: Again\n`, 's.yaml:14: "name" is given twice'],
    [CLEAN.replace('    threshold: 60', '\tthreshold: 60'), 'Indent with spaces'],
    ['', 's.yaml:1: is not a scenario'],
    ['domain: { toString: 1 }', 's.yaml:1: domain: {"toString":1} is not known'],
    [`\`\`\`yaml\n${CLEAN}\`\`\``, 's.yaml:1: has a Markdown fence'],
    ['// mine\n{\n"domain": "table"\n}', 's.yaml:1: has a comment that starts with a slash'],
    [CLEAN.replace('name: ', 'name:\u00a0'), 's.yaml:2: has a space that only looks like'],
    [CLEAN.replace('health', 'hea\u200dlth'), 's.yaml:8: parties[0].id: use letters'],
    [Buffer.from(`${CLEAN}# café`, 'latin1'), 's.yaml: is not UTF-8'],
  ])('is refused with line, field and fix: case %#', async (text, message) => {
    expect(await loadText(text)).toEqual(expect.stringContaining(message));
  });

  it.each([
    ['size', `${CLEAN}#${' '.repeat(LIMITS.scenarioBytes)}`, `limit of ${LIMITS.scenarioBytes} bytes`],
    ['nesting', `domain: ${'['.repeat(1_000_000)}`, 'nested deeper than the limit'],
    [
      'aliases',
      `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
      'alias',
    ],
    ['an alias inside its anchor', 'a: &a [*a]', 'aliases make it too large'],
    [
      'merges',
      `a0: &a0 {x: 1}\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`).join('\n')}`,
      'aliases make it too large',
    ],
    ['count of aliases', `a: &a 1\nb: [${'*a,'.repeat(10_001)}]`, 'the limit is 10000'],
    [
      'deals',
      CLEAN.replace(
        'issues:\n',
        `issues:\n${[...'abcdefghij'].map((id) => `  - { id: ${id}, options: [1, 2, 3, 4] }\n`).join('')}`,
      ),
      'make 6291456 deals, and the limit is 2000000',
    ],
    [
      'parties',
      CLEAN +
        Array.from(
          { length: 15 },
          (_, n) => `  - { id: p${n}, threshold: 0, scores: { site: [0, 0], hours: [0, 0, 0] } }\n`,
        ).join(''),
      'parties: is over the limit. Give at most 16 items',
    ],
  ])('is refused past the limit on %s', async (_name, text, message) => {
    expect(await loadText(text)).toMatch(new RegExp(`^invalid: s.yaml.*${message}`, 's'));
  });

  it('has a JSON Schema that is up to date (npm run schema)', () => {
    const shipped = JSON.parse(readFileSync(packagePath('scenarios', 'scenario.schema.json'), 'utf8'));
    expect(shipped).toEqual(JSON.parse(JSON.stringify(scenarioJsonSchema([...BUILT_IN_DOMAINS, EXTERNAL]))));
  });

  it('loads as every preset', async () => {
    for (const name of await presetNames()) expect((await loadScenario(name)).domain.id).toBe(name.split('/')[0]);
  });
});

describe('a game folder', () => {
  const GAME = {
    'g/config.txt':
      'The Port,port,p1,greedy,none\nThe City,city,p2,cooperative,none\nAnglers,anglers,player,cooperative,none',
    'g/scores_files/port.txt': '10, 0\n5, 15, 25 \n20',
    'g/scores_files/city.txt': '0, 10\n25, 15, 5\n20',
    'g/scores_files/anglers.txt': '3, 4\n0, 0, 9\n10 ',
  };
  const rewritten = (change) => Object.fromEntries(Object.entries(GAME).map(([name, text]) => [name, change(text)]));

  it('becomes a table on which all but one must accept, including p1 and p2', async () => {
    expect(await load(GAME, 'g')).toMatchObject({
      rule: { atLeast: 2, including: ['port', 'city'] },
      issues: [
        { id: 'A', options: ['A1', 'A2'] },
        { id: 'B', options: ['B1', 'B2', 'B3'] },
      ],
      parties: [
        { id: 'port', name: 'The Port', threshold: 20, scores: { A: [10, 0], B: [5, 15, 25] } },
        { id: 'city' },
        { threshold: 10 },
      ],
    });
  });

  it('is not taken for a Genius folder because it holds an XML file', async () => {
    expect(await load({ ...GAME, 'g/notes.xml': '<notes/>' }, 'g')).toEqual(await load(GAME, 'g'));
  });

  it.each([
    ['a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`],
    ['semicolons', (text) => text.replaceAll(',', ';')],
    ['tabs', (text) => text.replaceAll(',', '\t')],
    ['empty rows and padded cells', (text) => `\n${text.replaceAll('\n', ',,\n,,,\n')}`],
    ['a title', (text) => `Harbour game, \n${text}`],
    ['a semicolon in a field', (text) => text.replace('greedy', 'greedy; proud')],
    ['capitals', (text) => text.replace(',port,p1', ',PORT,P1')],
  ])('reads the same with %s', async (_name, change) => {
    expect(await load(rewritten(change), 'g')).toEqual(await load(GAME, 'g'));
  });

  it.each([
    ['g/scores_files/city.txt', '0, 10\n25, x, 5\n20', 'g/scores_files/city.txt:2: score 2: "x" is not a number'],
    [
      'g/scores_files/city.txt',
      '0, 10\n25, 15\n20',
      'g/scores_files/city.txt:2: parties[1].scores.B: "B" has 3 options and 2 scores',
    ],
    ['g/scores_files/city.txt', '0, 10\n25, 15, 5', 'g/scores_files/city.txt:2: threshold: is missing'],
    [
      'g/config.txt',
      'The Port,prot,p1',
      'g/config.txt:1: file: scores_files has no "prot.txt". Did you mean "port.txt"?',
    ],
    ['g/config.txt', 'The Port,../config,p1', 'scores_files has no "../config.txt"'],
    ['g/config.txt', 'The Port,port,p1\nThe City,city,boss', 'g/config.txt:2: role: "boss" is not known'],
  ])('names the cause when %s is %j', async (name, text, message) => {
    expect(await load({ ...GAME, [name]: text }, 'g')).toEqual(expect.stringContaining(message));
  });
});

it('takes many aliases of one small value, and ids in scripts that write vowels as marks', async () => {
  const ids = ['दिल्ली', 'น้ำท่วม', 'cafe\u0301'];
  const items = Array.from(
    { length: 300 },
    (_, n) => `  - { atSeconds: *t, evidence: { id: ${ids[n] ?? `e${n}`}, kind: *k, party: health, threshold: 9 } }`,
  );
  const first =
    '  - { atSeconds: &t 5, evidence: { id: first, kind: &k threshold-changed, party: health, threshold: 9 } }';
  const { scenario } = await loadScenario(
    join(scratch({ 'a.yaml': [`${CLEAN}script:`, first, ...items].join('\n') }), 'a.yaml'),
  );
  expect(scenario.script).toHaveLength(301);
  expect(scenario.script.slice(1, 4).map(({ atSeconds, evidence }) => [atSeconds, evidence.id])).toEqual(
    ids.map((id) => [5, id]),
  );
});
