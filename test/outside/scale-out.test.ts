import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, inject, it } from 'vitest';
import { createClient, verifyRecord } from '../../sdk/index.ts';
import { launch } from '../harness/command.ts';
import { composeConfig, lacksCompose, SECRETS } from '../harness/compose.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { lastingPort } from '../harness/ports.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { checkRecord } from '../simulation/checker.ts';

const token = SECRETS.MUSTER_ADMIN_TOKEN;
const INCIDENTS = ['a', 'b', 'c'];

/** A compose service as a plain process: its command, settings and health check, with loopback for every address. */
async function runService({ command, environment, healthcheck }, addresses) {
  const port = String(await lastingPort());
  const local = (word) => word.replace('0.0.0.0', '127.0.0.1').replace(/7400|9464/, port);
  const reachable = Object.entries(environment).filter(([, value]) => !value.startsWith('http://'));
  const process = launch(command.map(local), { ...Object.fromEntries(reachable), ...addresses }, scratch());
  const [, program, ...probe] = healthcheck.test.map(local);
  const url = `http://127.0.0.1:${port}`;
  await eventually(async () => expect((await fetch(`${url}/healthz`)).ok, process.stderr).toBe(true));
  // A probe that blocked this process would keep `fetch` from dropping the idle connections that the server closes.
  await eventually(() => promisify(execFile)(program, probe));
  return { ...process, url, client: createClient({ url, token }) };
}

/** Adds an incident's entries to `seen` until the stream ends or breaks. */
async function listen(server, id, seen) {
  const headers = {
    authorization: `Bearer ${token}`,
    ...(seen.length > 0 && { 'last-event-id': String(seen.at(-1).seq) }),
  };
  let pending = '';
  const { body } = await fetch(`${server.url}/api/v1/incidents/${id}/events`, { headers });
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const events = (pending + chunk).split('\n\n');
    pending = events.pop();
    for (const event of events.filter((one) => /^id: /m.test(one)))
      seen.push(JSON.parse(event.match(/^data: (.*)$/m)[1]));
    if (seen.at(-1)?.type === 'incident.closed') return;
  }
}

describe.skipIf(lacksPostgres || lacksCompose)('two servers and two workers on PostgreSQL', () => {
  const postgres = usePostgres();

  it('carry incidents and event streams on when one of each is killed', async () => {
    const { services } = JSON.parse(composeConfig().stdout);
    const addresses = {
      MUSTER_DATABASE_URL: await postgres.emptyDatabase(),
      TEMPORAL_ADDRESS: inject('temporalAddress'),
    };
    const [doomed, survivor, doomedWorker] = await Promise.all(
      ['server', 'server', 'worker', 'worker'].map((name) => runService(services[name], addresses)),
    );
    const streams = INCIDENTS.map(() => []);
    for (const id of INCIDENTS) await doomed.client.start({ id, scenario: CLINIC, paceMs: 700, keepOpen: true });
    const listening = INCIDENTS.map((id, index) =>
      listen(doomed, id, streams[index]).catch(() => listen(survivor, id, streams[index])),
    );
    await eventually(() =>
      expect(streams.map((seen) => seen.some(({ type }) => type === 'message'))).not.toContain(false),
    );
    for (const id of INCIDENTS) await doomed.client.report(id, budgetNeeds('before', 40));

    for (const { child } of [doomed, doomedWorker]) child.kill('SIGKILL');
    for (const id of INCIDENTS) {
      await survivor.client.report(id, budgetNeeds('before', 40));
      await survivor.client.report(id, budgetNeeds('after', 35));
    }
    for (const id of INCIDENTS) {
      await eventually(async () =>
        expect(await survivor.client.summary(id)).toMatchObject({ status: 'agreed', stateVersion: 3 }),
      );
      await survivor.client.close(id, { id: 'end' });
    }
    await Promise.all(listening);

    for (const [index, id] of INCIDENTS.entries()) {
      const record = await survivor.client.record(id);
      const entries = record
        .trim()
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      expect(verifyRecord(record)).toMatchObject({ valid: true, complete: true });
      expect(checkRecord(entries, { evidence: ['before', 'after'], decisions: [] })).toEqual([]);
      expect(streams[index]).toEqual(entries);
    }
    await expect(survivor.client.summary('absent')).rejects.toMatchObject({ name: 'ServiceError', status: 404 });
  });
});
