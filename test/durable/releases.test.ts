import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { verifyFile } from '../../cli/verify-file.ts';
import { tokensOf } from '../../features/access/store.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { openSqlite } from '../../store/sqlite.ts';
import { scratch } from '../harness/files.ts';
import { scrape } from '../harness/metrics.ts';
import { listen } from '../harness/otlp-receiver.ts';
import { openServer } from '../harness/server.ts';
import { everyRelease, expectOpensWhole, meetsNewSimulator, parseLines } from '../releases/release.ts';

describe.each(everyRelease())('what release %s left behind', (_version, { path, unpack, sqlite }) => {
  it('is served whole from its SQLite database', async () => {
    const MUSTER_DATA = scratch({ 'muster.db': unpack('muster.db') });
    const db = await openSqlite(join(MUSTER_DATA, 'muster.db'));
    await expectOpensWhole(sqlite, db, () => openServer({ env: { MUSTER_DATA } }));
  });

  it('goes on with the incident that was open, though its workflow is gone', async () => {
    const server = await openServer({ env: { MUSTER_DATA: scratch({ 'muster.db': unpack('muster.db') }) } });
    // Where the simulator has changed since, the escalation is raised anew.
    const stateVersion = (await meetsNewSimulator(server, 'waiting', 'awaiting-human')) ? 2 : 1;
    const { escalations } = await server.until('/incidents/waiting', { stateVersion, status: 'awaiting-human' });
    const [{ id: escalationId }] = escalations;
    const decision = { id: 'd', escalationId, stateVersion, choice: 'hold', reason: 'Wait.' };
    expect(await server.post('/incidents/waiting/decisions', decision)).toMatchObject({ status: 200 });
    await server.until('/incidents/waiting', { status: 'closed' });

    const entries = parseLines(await server.read('/incidents/waiting/record'));
    expect(entries[sqlite.incidents.waiting.seq - 1].hash).toBe(sqlite.incidents.waiting.hash);
    expect(await server.read('/incidents/waiting/verification')).toMatchObject({ error: null, complete: true });
  });

  it.each(Object.entries(sqlite.incidents))('verifies the record of %s under its keys', async (id, { status }) => {
    const file = join(scratch({ record: unpack(`records/${id}.jsonl`) }), 'record');
    expect(await verifyFile(file, { keys: path('records', `${id}.keys.json`) })).toMatchObject({
      error: null,
      keysPinned: true,
      complete: status === 'closed',
    });
  });

  const scenarios = readdirSync(path('scenarios')).filter((name) => name.endsWith('.yaml'));
  it.each(scenarios)('reads %s as the same scenario', async (name) => {
    const [opening] = parseLines(unpack(`records/${name.replace('.yaml', '.jsonl')}`));
    const { limits: _shortened, ...then } = opening.data.scenario;
    expect((await loadScenario(path('scenarios', name))).scenario).toMatchObject(then);
  });

  it('reads its policy with every criterion', async () => {
    const written = readFileSync(path('policy.yaml'), 'utf8').match(/(?<=^ {2}- id: ).*/gm);
    expect((await loadPolicy(path('policy.yaml'))).criteria.map(({ id }) => id)).toEqual(written);
  });
});

describe('the migrations from release 0.1.0', () => {
  const { unpack } = new Map(everyRelease()).get('0.1.0');

  it('keeps its model calls for Health, and its tokens though they share a name', async () => {
    const file = join(scratch({ 'muster.db': unpack('muster.db') }), 'muster.db');
    const before = new Sqlite(file);
    const twins = before.prepare("update tokens set name = 'twin'").run().changes;
    const calls = before
      .prepare('select at, input_tokens + output_tokens as tokens from attempts where input_tokens > 0 order by 1, 2')
      .all();
    before.close();
    const db = await openSqlite(file);
    onTestFinished(() => db.destroy());

    expect(Math.min(twins, calls.length)).toBeGreaterThan(1);
    expect(await tokensOf({ db }).list()).toMatchObject(Array(twins).fill({ name: 'twin' }));
    const copied = await db.selectFrom('model_calls').selectAll().where('input_tokens', '>', 0).execute();
    expect(
      copied.map((call) => ({
        at: new Date(call.start_ms).toISOString(),
        tokens: call.input_tokens + call.output_tokens,
      })),
    ).toEqual(expect.arrayContaining(calls));
    expect(copied).toHaveLength(calls.length);
  });

  it('has its followers go on from where it left them, and sends the webhook that no server had sent', async () => {
    const MUSTER_DATA = scratch({ 'muster.db': unpack('muster.db') });
    const port = await listen(createServer((_request, response) => response.end()));
    const before = new Sqlite(join(MUSTER_DATA, 'muster.db'));
    before.exec(`delete from deliveries; replace into webhook (id, url, secret, set_by, set_at)
      values (1, 'http://127.0.0.1:${port}', 'whsec_a2V5', 'ana', '2020-01-01')`);
    const rounds = before.prepare("select count(*) from entries where type = 'round.ended'").pluck().get();
    const memories = before.prepare('select count(*) from memories').pluck().get();
    before.close();

    const server = await openServer({ env: { MUSTER_DATA } });
    await server.until('/webhook', { deliveries: [{ incidentId: 'waiting', status: 'delivered' }] });
    const counted = Object.entries(await scrape(server.archive)).filter(([name]) =>
      name.startsWith('muster_rounds_total'),
    );
    expect(counted.reduce((sum, [, value]) => sum + value, 0)).toBe(rounds);
    expect((await server.read('/memory?limit=100')).memories).toHaveLength(memories);
  });
});
