import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { openArchive } from '../../features/index.ts';
import { exportRecord, publicKeys } from '../../service/incidents/export.ts';
import { openPostgres } from '../../store/postgres.ts';
import { heldAgent } from '../harness/agents.ts';
import { scratch } from '../harness/files.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { eraseSuite } from '../store/erase-suite.ts';
import { storeSuite } from '../store/suite.ts';

describe.skipIf(lacksPostgres)('the store on PostgreSQL', () => {
  const postgres = usePostgres();

  storeSuite(async () => {
    const url = await postgres.emptyDatabase();
    return () => openPostgres(url);
  });

  eraseSuite(async () => {
    const url = await postgres.emptyDatabase();
    /** The files of this database. The server's own log of writes is not among them. */
    function bytes() {
      const query = 'select oid from pg_database where datname = current_database()';
      const oid = String(postgres.run('psql', url, '-qAt', '-c', 'checkpoint', '-c', query)).trim();
      const folder = join(postgres.folder, 'base', oid);
      return Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))));
    }
    return { env: { MUSTER_DATABASE_URL: url }, bytes };
  });

  it('carries an incident through a crash of the database', async () => {
    const agent = heldAgent(({ exchange }) => exchange === 2);
    const rig = await openMuster({
      agents: { rules: agent },
      env: { MUSTER_DATABASE_URL: await postgres.emptyDatabase() },
    });
    await rig.start('i', { ...CLINIC, name: 'A name with \u0000 in it' });
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    postgres.crash();
    agent.release();
    await expect(rig.entries('i')).rejects.toThrow();
    postgres.start();

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    await rig.expectValid('i');
  });

  it('is restored from pg_dump with its records and keys', async () => {
    const [live, restored] = [await postgres.emptyDatabase(), await postgres.emptyDatabase()];
    const rig = await openMuster({ env: { MUSTER_DATABASE_URL: live } });
    await rig.start('i', CLINIC);
    await rig.until('i', { status: 'closed' });
    const dump = join(scratch(), 'muster.dump');
    postgres.run('pg_dump', '--format=custom', '--file', dump, live);
    postgres.run('pg_restore', '--no-owner', '--exit-on-error', '--dbname', restored, dump);

    const copy = await openArchive({ MUSTER_DATABASE_URL: restored });
    const unsealed = async (archive) => (await text(exportRecord(archive, 'i'))).split('\n').slice(0, -2);
    expect(await unsealed(copy)).toEqual(await unsealed(rig.muster));
    expect(await publicKeys(copy, 'i')).toEqual(await publicKeys(rig.muster, 'i'));
    await copy.store.close();
  });

  it('says when it cannot be reached, without the password', async () => {
    const absent = (await postgres.emptyDatabase())
      .replace('muster@', 'muster:hunter2@')
      .replace(/test_\d+$/, 'absent');
    const { message } = await openPostgres(absent).catch((error) => error);
    expect(message).toMatch(/MUSTER_DATABASE_URL.*does not exist/);
    expect(message).not.toContain('hunter2');
  });
});
