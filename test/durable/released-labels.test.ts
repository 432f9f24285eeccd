import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { test } from 'vitest';
import { scratch } from '../harness/files.ts';
import { openServer } from '../harness/server.ts';
import { expectLabelsKept, RELEASED_LABELS } from '../judge/released-labels.ts';
import { everyRelease } from '../releases/release.ts';

test("release 0.1.0's labels, sets and replies are kept in SQLite", async () => {
  const MUSTER_DATA = scratch({ 'muster.db': new Map(everyRelease()).get('0.1.0').unpack('muster.db') });
  new Sqlite(join(MUSTER_DATA, 'muster.db')).exec(RELEASED_LABELS).close();
  await expectLabelsKept(await openServer({ env: { MUSTER_DATA } }));
});
