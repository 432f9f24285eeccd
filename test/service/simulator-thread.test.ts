import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { THREAD_FILE } from '../../simulator/pool.ts';

test('a simulator thread starts without requiring an ES module, during which ending it would abort the process', () => {
  const script = `require(${JSON.stringify(THREAD_FILE)}); process.exit(0);`;
  const { status, stderr } = spawnSync(process.execPath, ['--no-experimental-require-module', '-e', script]);
  expect({ status, stderr: String(stderr) }).toEqual({ status: 0, stderr: '' });
});
