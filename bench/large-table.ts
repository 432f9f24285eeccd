// The command on large tables: the CPU time of a run, and how that of an analysis grows with the deals.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dieFrom } from '../domains/kit/draws.ts';
import { packagePath } from '../files/package-path.ts';
import { judge } from './rig/figures.ts';

const TARGETS = { runSeconds: 10, tenTimesTheDeals: 12 };

const folder = mkdtempSync(join(tmpdir(), 'muster-table-'));

/** Scores drawn at random, with ten options an issue. */
function tableFile(issueCount: number, partyCount: number, isPrivate = false): string {
  const die = dieFrom(1);
  const issues = Array.from({ length: issueCount }, (_none, at) => ({ id: `i${at}`, options: [...'abcdefghij'] }));
  const parties = Array.from({ length: partyCount }, (_none, at) => ({
    ...{ id: `p${at}`, threshold: 30 * issueCount, private: isPrivate },
    scores: Object.fromEntries(issues.map(({ id, options }) => [id, options.map(() => die(100))])),
  }));
  const file = join(folder, 'table.json');
  writeFileSync(file, JSON.stringify({ domain: 'table', name: 'Large', issues, parties }));
  return file;
}

/** Of the command and of all that it waits for, such as its Temporal server. */
function cpuSeconds(...args: string[]): number {
  const command = [process.execPath, packagePath('dist', 'cli', 'main.js'), ...args];
  const env = { ...process.env, MUSTER_DATA: mkdtempSync(join(folder, 'data-')), TIMEFORMAT: '%U %S' };
  const { status, stderr } = spawnSync('bash', ['-c', 'time "$@" >/dev/null', 'bash', ...command], {
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const [user = 0, system = 0] = (stderr.trim().split('\n').at(-1) ?? '').split(' ').map(Number);
  return user + system;
}

for (const [parties, isPrivate] of [
  [3, false],
  [16, false],
  [3, true],
] as const) {
  const [small, large] = [1, 6].map((issues) => cpuSeconds('run', tableFile(issues, parties, isPrivate))) as [
    number,
    number,
  ];
  const who = `${parties} ${isPrivate ? 'private' : 'default'} parties`;
  judge(
    large <= TARGETS.runSeconds,
    `run, ${who}: ${large.toFixed(1)} s for a million deals, ${(large / small).toFixed(2)} times that for ten.`,
  );
}
for (const parties of [3, 8, 16]) {
  const seconds = [4, 5, 6].map((issues) => cpuSeconds('analyze', tableFile(issues, parties)));
  const steps = seconds.slice(1).map((taken, at) => taken / (seconds[at] ?? 1));
  const figures = `${seconds.map((taken) => taken.toFixed(1)).join(', ')} s, or ${steps.map((step) => step.toFixed(1)).join(' and ')} times`;
  judge(
    Math.max(...steps) <= TARGETS.tenTimesTheDeals,
    `analyze, ${parties} parties, 10,000 to a million deals: ${figures}.`,
  );
}
rmSync(folder, { recursive: true });
