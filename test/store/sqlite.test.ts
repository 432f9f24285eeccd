import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../store/sqlite.ts';
import { scratch } from '../harness/files.ts';
import { storeSuite } from './suite.ts';

describe('the store on SQLite', () => {
  storeSuite(() => {
    const file = join(scratch(), 'muster.db');
    return () => openSqlite(file);
  });

  it('keeps its file from other users', async () => {
    const file = join(scratch(), 'muster.db');
    await (await openSqlite(file)).destroy();
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });
});
