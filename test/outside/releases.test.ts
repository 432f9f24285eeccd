import pg from 'pg';
import { describe, it } from 'vitest';
import { openPostgres } from '../../store/postgres.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { openServer } from '../harness/server.ts';
import { everyRelease, expectOpensWhole } from '../releases/release.ts';

describe.skipIf(lacksPostgres)('a PostgreSQL database', () => {
  const postgres = usePostgres();

  it.each(everyRelease())('of release %s is served whole', async (_version, release) => {
    const url = await postgres.emptyDatabase();
    const client = new pg.Client(url);
    await client.connect();
    await client.query(String(release.unpack('postgres.sql'))).finally(() => client.end());

    const serve = () => openServer({ env: { MUSTER_DATABASE_URL: url } });
    await expectOpensWhole(release.postgres, await openPostgres(url), serve);
  });
});
