import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import which from 'which';
import { isListening } from '../../temporal/server-process.ts';
import { launch, muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { lastingPort } from '../harness/ports.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { ACCOUNT } from '../harness/postgres-server.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, launchServer, openServer } from '../harness/server.ts';

const PGBOUNCER = which.sync('pgbouncer', { nothrow: true, path: `${process.env.PATH}:/usr/sbin` });
const lacks = (program) => !program && !process.env.CI;
const UNAVAILABLE = { status: 503, body: { detail: expect.stringContaining('database is unavailable') } };

/** `OUTAGE_SECONDS=300` keeps the database away for as long as a real outage might. */
const OUTAGE_MS = Number(process.env.OUTAGE_SECONDS ?? 0) * 1000;

async function expectUnharmed(api, id) {
  await api.until(`/incidents/${id}`, {
    status: 'closed',
    outcome: expect.any(Object),
    rounds: [{ outcome: 'committed' }, { outcome: 'committed' }],
  });
  expect(await api.read(`/incidents/${id}/entries?type=turn.failed,escalation.raised`)).toMatchObject({ entries: [] });
  expect(await api.read(`/incidents/${id}/verification`)).toMatchObject({ error: null, complete: true });
}

const TWO_ROUNDS = {
  ...CLINIC,
  script: [{ atSeconds: 60, evidence: budgetNeeds('later', 44) }],
  limits: { stepAttempts: 1 },
};

describe.skipIf(lacksPostgres)('PostgreSQL', () => {
  const postgres = usePostgres();

  it.each([
    ['stopped', () => postgres.crash(), () => postgres.start()],
    ['frozen', () => postgres.signal('STOP'), () => postgres.signal('CONT')],
  ])(
    'that is %s makes the API answer 503 and incidents wait',
    { timeout: OUTAGE_MS + 180_000 },
    async (_name, begin, end) => {
      const api = await openServer({ env: { MUSTER_DATABASE_URL: await postgres.emptyDatabase() } });
      const command = launch(
        ['run', 's.json', '--id', 'watched', '--pace', '1500'],
        api.env,
        scratch({ 's.json': JSON.stringify(TWO_ROUNDS) }),
      );
      await eventually(() => expect(command.stdout).toContain('Round 1'));
      await api.start('i', TWO_ROUNDS, { rounds: [{}] }, { paceMs: 1_500 });
      begin();
      try {
        const answers = await Promise.all([
          api.get('/incidents/i'),
          api.post('/incidents/i/evidence', budgetNeeds('e', 40)),
        ]);
        expect(answers).toMatchObject([UNAVAILABLE, UNAVAILABLE]);
        await eventually(() => expect(command.stderr).toContain('Waiting. The database is unavailable'));
        await sleep(OUTAGE_MS);
      } finally {
        end();
      }

      expect((await command.done).code).toBe(0);
      for (const id of ['i', 'watched']) await expectUnharmed(api, id);
    },
  );

  it.skipIf(lacks(PGBOUNCER))(
    'works behind PgBouncer in transaction mode, for several that start together and later',
    async () => {
      const [direct, port] = [new URL(await postgres.emptyDatabase()), await lastingPort()];
      const folder = scratch({
        'pgbouncer.ini': `[databases]\n* = host=127.0.0.1 port=${direct.port} user=muster\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n`,
      });
      chmodSync(folder, 0o755);
      const bouncer = spawn(PGBOUNCER, [join(folder, 'pgbouncer.ini')], { ...ACCOUNT, stdio: 'ignore' });
      onTestFinished(() => bouncer.kill('SIGKILL') && once(bouncer, 'exit'));
      await eventually(async () => expect(await isListening(port)).toBe(true));
      const env = { MUSTER_DATA: scratch(), MUSTER_DATABASE_URL: Object.assign(direct, { port }).href };

      const keys = await Promise.all([1, 2, 3].map(() => muster(['keys'], env)));
      expect(keys).toEqual(Array(3).fill({ code: 0, stdout: keys[0].stdout, stderr: '' }));
      const api = await openServer({ env });
      await api.start('i', TWO_ROUNDS);
      await expectUnharmed(api, 'i');
      await api.stop();
    },
  );
});

it.skipIf(lacks(which.sync('prlimit', { nothrow: true })))(
  'waits, and answers 503, while SQLite can write nothing',
  async () => {
    const env = {
      MUSTER_DATA: scratch(),
      TEMPORAL_ADDRESS: inject('temporalAddress'),
      MUSTER_ADMIN_TOKEN: ADMIN_TOKEN,
    };
    const { command, origin } = await launchServer(env);
    const api = clientFor(origin);
    const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(command.child.pid), `--fsize=${bytes}:`]);
    await api.start('i', TWO_ROUNDS, { rounds: [{}] }, { paceMs: 1_500 });
    limitFiles(0);
    expect(await api.post('/incidents/i/evidence', budgetNeeds('e', 40))).toMatchObject(UNAVAILABLE);
    await api.until('/incidents/i', { waiting: expect.stringContaining('database') });
    limitFiles('unlimited');

    await expectUnharmed(api, 'i');
  },
);
