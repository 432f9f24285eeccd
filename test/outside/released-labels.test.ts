import pg from 'pg';
import { describe, test } from 'vitest';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { openServer } from '../harness/server.ts';
import { expectLabelsKept, RELEASED_LABELS } from '../judge/released-labels.ts';
import { everyRelease } from '../releases/release.ts';

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  const postgres = usePostgres();

  test("release 0.1.0's labels, sets and replies are kept", async () => {
    const url = await postgres.emptyDatabase();
    const client = new pg.Client(url);
    await client.connect();
    const dump = new Map(everyRelease()).get('0.1.0').unpack('postgres.sql');
    await client.query(`${dump}; set search_path = public; ${RELEASED_LABELS}`).finally(() => client.end());
    await expectLabelsKept(await openServer({ env: { MUSTER_DATABASE_URL: url } }));
  });
});
