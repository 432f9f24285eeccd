import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';

/** The one Temporal process on a data folder, as the system sees it, or null. */
export function serverOf(folder) {
  // `ps` may spell the folder's own name in another way, so the scratch folder above it is looked for.
  const path = realpathSync(folder);
  const mark = /^[ -~]*$/.test(path) ? `${path}/` : `${dirname(path)}/`;
  const servers = String(execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']))
    .split('\n')
    .filter((line) => line.includes(` --db-filename ${mark}`) && !line.includes('/bin/sh'))
    .map((line) => line.match(/^\s*(\d+) .*--port (\d+) /));
  expect(servers.length).toBeLessThanOrEqual(1);
  return servers[0] ? { pid: Number(servers[0][1]), port: Number(servers[0][2]) } : null;
}
