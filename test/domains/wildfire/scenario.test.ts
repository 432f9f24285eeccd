import { expect, test } from 'vitest';
import { z } from 'zod';
import { wildfire } from '../../../domains/wildfire/domain.ts';
import { DISRUPTIONS, generateScenario } from '../../../domains/wildfire/generate.ts';
import { presetFields } from '../incidents.ts';
import { forecast, open } from './millbrook.ts';

const NORMAL = presetFields(wildfire, 'normal');
const closing = (road, atSeconds) => [{ atSeconds, evidence: { id: 'news', kind: 'road-closed', road } }];

test.each([
  ['map', /row 1 has 3 cells and row 0 has 4/, { map: ',,,,\n,,,' }],
  ['map', /cell \(2, 0\) is "x"/i, { map: ',,x,' }],
  ['map', /start it with "map: \|"/, { map: NORMAL.map.replaceAll('\n', ' ') }],
  ['map', /limit is 128 by 128/, { map: ','.repeat(129) }],
  ['map', /empty/, { map: '\n' }],
  ['ignitions[0]', /off the map/, { ignitions: [{ x: 36, y: 0 }] }],
  ['ignitions[0]', /nothing can burn/, { ignitions: [{ x: 12, y: 0 }] }],
  [
    'roads[0].to',
    /millbrook/,
    { roads: [{ id: 'road', from: 'station', to: 'milbrook', minutes: 1 }], observations: [] },
  ],
  ['crews[0].id', /used twice/, { crews: [{ id: 'truck', at: 'station', minutesPerCell: 5 }] }],
  [
    'observations[0].fact.road',
    /mill-road/,
    { observations: [{ id: 'a', agent: 'logistics', fact: { kind: 'road-blocked', road: 'x' } }] },
  ],
  ['script[0].evidence.road', /mill-road/, { script: closing('mil-road', 60) }],
  ['script[0].atSeconds', /ends at 7200 s/, { script: closing('mill-road', 7_200) }],
  [
    'targets.fuel.floor',
    /at least the aspiration/,
    { targets: { ...NORMAL.targets, fuel: { aspiration: 9, floor: 8 } } },
  ],
  ['bounds', /west must be less/, { bounds: { west: 2, south: 0, east: 1, north: 1 } }],
])('a mistake in %s is named: %s', (path, message, changes) => {
  const { issues } = wildfire.scenarioSchema.safeParse({ ...NORMAL, ...changes }).error;
  expect(issues.map((issue) => z.core.toDotPath(issue.path))).toEqual([path]);
  expect(issues[0].message).toMatch(message);
});

test('line endings, stray spaces, empty rows and letter case in a map change nothing', () => {
  const map = `\n${NORMAL.map.toLowerCase().replaceAll('\n', '  \r\n\r\n ')}`;
  expect(forecast(open({ map }), {})).toEqual(forecast(open(), {}));
});

test('a generated map depends on its seed alone, and its disruption is always news', () => {
  const maps = new Set();
  for (let seed = 0; seed < 40; seed++) {
    const { script, name: _name, ...disrupted } = generateScenario(seed, DISRUPTIONS[seed % DISRUPTIONS.length]);
    expect(generateScenario(seed)).toMatchObject(disrupted);
    const world = wildfire.advance(wildfire.open(disrupted, seed), script[0].atSeconds, []);
    expect(wildfire.applyEvidence(world, script[0].evidence).result).toBe('bumped');
    maps.add(disrupted.map);
  }
  expect(maps.size).toBe(40);
});
