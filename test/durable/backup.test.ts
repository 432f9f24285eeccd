import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, launchServer } from '../harness/server.ts';
import { parseLines } from '../releases/release.ts';

it('goes on with an open incident from a copy of the store alone', async () => {
  const [live, restored] = [{ MUSTER_DATA: scratch() }, { MUSTER_DATA: scratch() }];
  const record = join(restored.MUSTER_DATA, 'record.jsonl');
  await muster(['run', 'table/deadlock', '--id', 'wings'], live);
  copyFileSync(join(live.MUSTER_DATA, 'muster.db'), join(restored.MUSTER_DATA, 'muster.db'));

  const decided = await muster(
    ['decide', 'wings', '--choose', 'hold', '--reason', 'Wait.', '--json', '--record', record],
    restored,
  );
  expect(JSON.parse(decided.stdout)).toMatchObject({ status: 'closed', rounds: [{ outcome: 'escalated' }] });
  const keys = join(scratch({ 'keys.json': (await muster(['keys'], live)).stdout }), 'keys.json');
  expect((await muster(['verify', record, '--keys', keys])).code).toBe(0);
});

it('goes on from the record when a table of temporal.db is damaged', async () => {
  const env = { MUSTER_DATA: scratch() };
  await muster(['run', 'table/deadlock', '--id', 'wings'], env);
  const file = join(env.MUSTER_DATA, 'temporal.db');
  const database = new Sqlite(file);
  const { rootpage } = database.prepare("select rootpage from sqlite_master where name = 'history_node'").get();
  const pageBytes = database.pragma('page_size', { simple: true });
  database.close();
  writeFileSync(file, readFileSync(file).fill(0, (rootpage - 1) * pageBytes, rootpage * pageBytes));

  expect((await muster(['decide', 'wings', '--choose', 'hold', '--reason', 'Wait.'], env)).code).toBe(0);
});

describe('a server on the embedded Temporal', () => {
  async function serving(folder, use) {
    const { command, origin } = await launchServer({ MUSTER_DATA: folder, MUSTER_ADMIN_TOKEN: ADMIN_TOKEN });
    const result = await use(clientFor(origin));
    command.child.kill('SIGTERM');
    await command.done;
    return result;
  }

  async function report(api, id, threshold, stateVersion) {
    expect(await api.post('/incidents/i/evidence', budgetNeeds(id, threshold))).toMatchObject({ status: 202 });
    await api.until('/incidents/i', { status: 'agreed', stateVersion });
  }

  async function applied(api) {
    expect(await api.read('/incidents/i/verification')).toMatchObject({ error: null, forecasts: 'reproduced' });
    const entries = parseLines(await api.read('/incidents/i/record'));
    return entries.flatMap(({ type, data }) => (type === 'state.bumped' ? data.evidence.id : []));
  }

  it.each([
    ['temporal.db', ['first', 'second', 'third']],
    ['muster.db', ['third']],
  ])('goes on from what the store holds when an older %s is put back', async (file, expected) => {
    const [folder, copy] = [scratch(), scratch()];
    await serving(folder, (api) => api.start('i', CLINIC, { status: 'agreed' }, { keepOpen: true }));
    cpSync(folder, copy, { recursive: true });
    await serving(folder, async (api) => {
      await report(api, 'first', 40, 2);
      await report(api, 'second', 41, 3);
    });
    copyFileSync(join(copy, file), join(folder, file));

    await serving(folder, async (api) => {
      await report(api, 'third', 42, expected.length + 1);
      expect(await applied(api)).toEqual(expected);
    });
  });

  it.each(['temporal.db', 'temporal'])('resumes an incident by itself when %s* is deleted under it', async (start) => {
    const folder = scratch();
    await serving(folder, async (api) => {
      await api.start('i', CLINIC, { rounds: [{ outcome: null }] }, { keepOpen: true, paceMs: 1_500 });
      for (const name of readdirSync(folder).filter((one) => one.startsWith(start)))
        rmSync(join(folder, name), { force: true });

      await api.until('/incidents/i', { status: 'agreed', rounds: [{ outcome: 'voided' }, { outcome: 'committed' }] });
      await report(api, 'after', 40, 2);
      expect(await applied(api)).toEqual(['after']);
    });
  });
});
