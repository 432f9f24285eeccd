import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, inject, it } from 'vitest';
import { claimRequest } from '../../service/incidents/claim.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { listen } from '../harness/otlp-receiver.ts';
import { budgetNeeds, DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

const after = (afterSeconds) => ({ afterSeconds, choose: 'least-bad' });
const WAITING = { status: 'awaiting-human' };

it('muster run waits for it, and says so', async () => {
  const folder = scratch({ 's.json': JSON.stringify({ ...DEADLOCK, unanswered: after(2) }) });
  const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
  const { code, stdout, stderr } = await muster(['run', 's.json', '--record', 'r.jsonl'], env, folder);
  expect([code, stderr]).toEqual([0, expect.stringContaining('the standing instruction "least-bad" takes plan-1')]);
  expect(stdout).toMatch(/by the standing instruction and not by agreement, below the floors of \w+/);
  expect((await muster(['verify', join(folder, 'r.jsonl')])).code).toBe(0);
});

it('keeps its deadline though the worker stops and the workflow is lost', async () => {
  const rig = await openMuster();
  await rig.start('i', { ...DEADLOCK, unanswered: after(8) });
  const [{ unanswered }] = (await rig.until('i', WAITING)).escalations;
  await rig.stopWorker();
  await incidentWorkflow(rig.muster, 'i').terminate();
  await rig.restartWorker();
  await rig.until('i', { status: 'closed' });

  const [raised, decided] = await rig.entries('i', 'escalation.raised', 'escalation.decided');
  const request = (await rig.muster.store.requests.find('i', [decided.data.decisionId])).get(decided.data.decisionId);
  expect([Date.parse(unanswered.at) - Date.parse(raised.at), request.decision.dueAt]).toEqual([8_000, unanswered.at]);
  expect(decided.data).toMatchObject({ by: 'test', standing: true, choice: unanswered.choice });
  await rig.expectValid('i');
});

it("a person's answer that was stored first wins, though the workflow never heard of it", async () => {
  const rig = await openMuster();
  await rig.start('i', { ...DEADLOCK, unanswered: after(12) });
  await rig.until('i', WAITING);
  await rig.stopWorker();
  const decision = { id: 'd', escalationId: 'escalation-1', stateVersion: 1, choice: 'hold' };
  await claimRequest(rig.muster, 'i', 'd', { kind: 'decision', decision, reason: 'Wait.', by: 'ana' });
  await rig.restartWorker();
  await rig.until('i', { status: 'closed' });
  expect(await rig.entries('i', 'escalation.decided', 'plan.committed')).toMatchObject([
    { data: { by: 'ana' } },
    { data: { basis: 'human' } },
  ]);
  await rig.expectValid('i');
});

it('the webhook reminds before the time runs out, but not of what has been answered or withdrawn', async () => {
  const events = [];
  const port = await listen(
    createServer(async (request, response) => {
      events.push(await json(request));
      response.end();
    }),
  );
  const api = await openServer();
  await api.send('PUT', '/webhook', { id: 'w', url: `http://127.0.0.1:${port}` });
  await api.start('mended', DEADLOCK, WAITING, { unanswered: after(20) });
  await eventually(() => expect(events).toHaveLength(1));
  await api.post('/incidents/mended/evidence', budgetNeeds('e', 10));
  await api.start('left', DEADLOCK, { status: 'agreed' }, { unanswered: after(12), keepOpen: true });

  await eventually(async () =>
    expect((await api.read('/webhook')).deliveries.map(({ status }) => status).sort()).toEqual([
      'cancelled',
      'delivered',
      'delivered',
      'delivered',
    ]),
  );
  const reminders = events.filter(({ type }) => type === 'escalation.reminder');
  expect(reminders).toMatchObject([{ data: { incidentId: 'left', unanswered: { by: 'admin', choice: 'plan-1' } } }]);
  expect(Date.parse(reminders[0].data.unanswered.at) - Date.parse(reminders[0].timestamp)).toBe(6_000);
  expect(await api.read('/incidents/mended')).toMatchObject({ status: 'closed', outcome: { passes: true } });
  expect(await api.read('/incidents/left/state')).toMatchObject({
    headline: expect.stringMatching(/^The standing instruction of admin chose the plan in force. .* did not agree/),
    decision: {
      by: 'admin',
      standing: true,
      notAgreed: expect.arrayContaining([{ agent: expect.any(String), belowFloor: true }]),
    },
  });
});
