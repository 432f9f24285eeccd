import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from '@temporalio/worker';
import { describe, expect, it } from 'vitest';
import { createTracingPlugin } from '../../otel/plugin.ts';
import { loadPolicy } from '../../service/evaluation/policy.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { verifyFile } from '../../service/verify.ts';
import { openSqlite } from '../../store/sqlite.ts';
import { WORKFLOW_BUNDLE_PATH } from '../../temporal/bundle.ts';
import { scratch } from '../harness/files.ts';
import { openServer } from '../harness/server.ts';
import { everyRelease, expectOpensWhole, History, parseLines } from '../releases/release.ts';

async function replayErrors(stored) {
  const histories = stored.map(({ workflowId, history }) => ({ workflowId, history: History.fromObject(history) }));
  const options = { workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH }, plugins: [createTracingPlugin()] };
  const errors = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(options, histories)) {
    if (error) errors.push(`${workflowId}: ${error}`);
  }
  return errors;
}

describe.each(everyRelease())('what release %s left behind', (_version, { path, unpack, sqlite }) => {
  it('is served whole from its SQLite database', async () => {
    const MUSTER_DATA = scratch({ 'muster.db': unpack('muster.db') });
    const db = await openSqlite(join(MUSTER_DATA, 'muster.db'));
    await expectOpensWhole(sqlite, db, () => openServer({ env: { MUSTER_DATA } }));
  });

  it('replays with the production bundle and plugin, as a history of other steps does not', async () => {
    const text = String(unpack('histories.jsonl'));
    for (const event of ['ContinuedAsNew', 'Signaled', 'UpdateAccepted']) {
      expect(text).toContain(`workflowExecution${event}EventAttributes`);
    }
    const [other] = parseLines(text.replaceAll('"prepareRound"', '"gatePlan"'));

    expect(await replayErrors([...parseLines(text), { ...other, workflowId: 'other' }])).toEqual([
      expect.stringMatching(/^other: .*Nondeterminism/),
    ]);
  });

  it.each(Object.entries(sqlite.incidents))('verifies the record of %s under its keys', async (id, { status }) => {
    const file = join(scratch({ record: unpack(`records/${id}.jsonl`) }), 'record');
    expect(await verifyFile(file, path('records', `${id}.keys.json`))).toMatchObject({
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
