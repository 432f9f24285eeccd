import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadScenario } from '../../service/scenario/load.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';

const CALLS = '\uFEFFDatetime,Type,Lat,Lon\n2020-04-18 10:00,Fall,44,-30\n2020-04-18 10:05,\u001b[2J,44,-30\n';

it('muster import calls writes a scenario, reports what it skipped, and never overwrites its input', async () => {
  const folder = scratch({ 'calls.csv': CALLS });
  const run = (...flags) => muster(['import', 'calls', 'calls.csv', ...flags], {}, folder);

  const printed = await run();
  expect(printed.stderr).toMatch(/^calls.csv:3: skipped: the call type " \[2J" is not known.*\nImported 1 call and/);
  const written = await run('--out', 'day.yaml', '--json');
  expect(JSON.parse(written.stdout)).toMatchObject({ calls: 1, units: 3, skipped: [{ line: 3 }] });
  expect(readFileSync(join(folder, 'day.yaml'), 'utf8')).toBe(printed.stdout);
  expect((await loadScenario(join(folder, 'day.yaml'))).scenario.name).toBe('Calls of 2020-04-18');

  expect(await run('--out', './calls.csv')).toMatchObject({ code: 2, stdout: '' });
  expect(readFileSync(join(folder, 'calls.csv'), 'utf8')).toBe(CALLS);
});
