import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { eraseSuite } from '../store/erase-suite.ts';

/** In another process, since closing a file here would drop this one's locks on the database. */
function bytes({ env: { MUSTER_DATA } }) {
  const files = readdirSync(MUSTER_DATA).filter((name) => /^muster\.db(-wal)?$/.test(name));
  return execFileSync('cat', files, { cwd: MUSTER_DATA, maxBuffer: 1e9 });
}

eraseSuite(() => ({ env: {}, bytes }));
