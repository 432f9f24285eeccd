import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../files/package-path.ts';

// The built command on an empty data folder, from start to exit, beside the smallest scenario on the same path.

const RUNS = 5;
const TARGET_SECONDS = 10;

function coldSeconds(preset: string): number {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  const startedAt = performance.now();
  execFileSync(process.execPath, [packagePath('dist', 'cli', 'main.js'), 'run', preset], {
    env: { PATH: process.env.PATH, HOME: process.env.HOME, MUSTER_DATA: folder },
  });
  const seconds = (performance.now() - startedAt) / 1000;
  rmSync(folder, { recursive: true });
  return seconds;
}

const runs = Array.from({ length: RUNS }, () => [coldSeconds('wildfire/road-closure'), coldSeconds('table/deadlock')]);
const median = (column: number): number => runs.map((run) => run[column] ?? 0).sort((a, b) => a - b)[RUNS >> 1] ?? 0;
const [wildfire, baseline] = [median(0), median(1)];
console.log(`Cold wildfire/road-closure: ${wildfire.toFixed(1)} s (target: under ${TARGET_SECONDS} s)`);
console.log(`That is ${(wildfire / baseline).toFixed(2)} times a cold table/deadlock, at ${baseline.toFixed(1)} s`);
if (wildfire >= TARGET_SECONDS) process.exitCode = 1;
