import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { keep, negotiate } from '../../bench/rig/stores.ts';
import { openSituation } from '../../protocol/record/situation.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

it('runs the wind shift, forks it without, compares the two, and writes a report', async () => {
  const folder = scratch({ 'typo.yaml': 'Kind: Road Closed\nRoad: nowhere\n' });
  const env = { MUSTER_DATA: join(folder, 'data'), TEMPORAL_ADDRESS: inject('temporalAddress') };
  const run = (line) => muster(line.split(' '), env, folder);
  const json = async (line) => {
    const { code, stdout, stderr } = await run(`${line} --json`);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const parent = await json('run wildfire/wind-shift --id w --record w.jsonl');
  const fork = await json('fork w --at 1 --id calm --without wind-turns --record calm.jsonl');
  const [opened] = readFileSync(join(folder, 'w.jsonl'), 'utf8').split('\n');
  expect(fork).toMatchObject({
    status: 'closed',
    stateVersion: 1,
    forkedFrom: { incidentId: 'w', seq: 1, hash: JSON.parse(opened).hash },
  });
  expect(await run('fork w --at 1 --evidence typo.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"nowhere" is not one of'),
  });

  const diff = await json('diff w calm --seeds 2');
  expect(diff).toMatchObject({
    a: { seq: parent.seq },
    partsAfter: { seq: 1 },
    firstDifference: { a: { atSeconds: 600 }, b: null },
  });
  const burned = ({ figures }) => figures.find(({ name }) => name === 'burned');
  expect(burned(diff)).toMatchObject({ unit: 'hectares', a: parent.outcome.burned, b: fork.outcome.burned });
  // The first seed is the incidents' own. With two, Student's t makes the margin 12.706 times half their distance.
  const [first, { value, low, high }] = [fork.outcome.burned - parent.outcome.burned, burned(diff.repeats).difference];
  expect([high - value, value - low].map(Math.round)).toEqual(
    Array(2).fill(Math.round(12.7062 * Math.abs(value - first))),
  );

  expect(await json('verify calm.jsonl --parent w.jsonl')).toMatchObject({ valid: true, parentChecked: true });
  expect(await run('verify calm.jsonl --parent calm.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is another'),
  });
  await json('report w --out w.html');
  const report = readFileSync(join(folder, 'w.html'), 'utf8');
  for (const part of [
    `${parent.outcome.burned} hectares`,
    'That turned Evacuation from plan',
    'calm, a fork of w',
    '<svg',
    'muster verify',
  ])
    expect(report).toContain(part);
});

it('keeps a fork out of memory, the calls for a person and the counters, and lets it take another option', async () => {
  const api = await openServer();
  const { escalations, seq } = await api.start('p', DEADLOCK, { status: 'awaiting-human' });
  const fork = (id, changes = {}) => api.post('/incidents/p/forks', { id, at: seq, ...changes });
  const choice = { choose: 'plan-1', reason: 'To see numbats.' };
  expect([
    (await fork('asks')).status,
    (await fork('takes', choice)).status,
    (await fork('takes', choice)).status,
  ]).toEqual([201, 201, 201]);
  expect([
    (await fork('takes')).status,
    (await fork('x', { at: seq + 1 })).status,
    (await fork('x', { choose: 'hold' })).status,
  ]).toEqual([409, 422, 422]);
  const asked = await api.until('/incidents/asks', { status: 'awaiting-human' });
  expect(asked.escalations[0].options.map(({ plan }) => plan)).toEqual(escalations[0].options.map(({ plan }) => plan));
  expect(asked.escalations[0].options[0].planHash).not.toBe(escalations[0].options[0].planHash);
  await api.until('/incidents/takes', { status: 'closed', plan: escalations[0].options[0].plan });

  expect(await api.read('/attention')).toMatchObject({ waiting: 1, calls: [{ incidentId: 'p' }] });
  expect((await api.read('/memory?q=numbats')).memories).toEqual([]);
  expect(await api.read('/../../metrics')).toMatch(/^muster_escalations_total\{cause=.*\} 1$/m);
  expect(await api.read('/incidents/p/forks')).toMatchObject({
    self: { seq },
    forks: [{ id: 'asks' }, { changes: [expect.stringContaining('plan-1')] }],
  });
  const [why] = (await api.read('/incidents/takes/explanations')).explanations;
  expect(why.consent.text).toMatch(/admin chose this plan: To see numbats\..* It breaks the floor of/);
  await eventually(async () =>
    expect(await api.read('/incidents/takes/verification')).toMatchObject({ valid: true, complete: true }),
  );
});

it('meets reported evidence at its time, and keeps hostile words as text in the report', async () => {
  const api = await openServer();
  const name = '</title><script>alert(1)</script>';
  await api.start('p', { ...HAMLET, name }, { status: 'agreed' }, { speed: 0 });
  await api.post('/incidents/p/advance', { id: 'a', seconds: 120 });
  await api.until('/incidents/p', { timeSeconds: 120 });
  await api.post('/incidents/p/evidence', {
    id: 'e',
    kind: 'official-alert',
    identifier: 'a',
    sender: '<img src=x>',
    event: 'Gale',
  });
  await api.until('/incidents/p', { status: 'agreed', stateVersion: 2 });
  await api.post('/incidents/p/close', {});
  const { outcome } = await api.until('/incidents/p', { status: 'closed' });
  await api.post('/incidents/p/forks', { id: 'same', at: 3 });
  await api.until('/incidents/same', { status: 'closed', outcome, stateVersion: 2 });
  expect(await api.read('/diff?a=p&b=same')).toMatchObject({ firstDifference: null });
  const report = await api.read('/incidents/same/report');
  expect(report).not.toMatch(/<script|<img|src="|href="[^#]/);
  expect(report).toContain('&lt;img src=x&gt;');
});

it('checks evidence for later, numbers it afresh in a fork of a fork, and repeats what an open fork has yet to meet', async () => {
  const api = await openServer();
  const { escalations, seq, stateVersion } = await api.start('p', DEADLOCK, { status: 'awaiting-human' });
  await api.post('/incidents/p/decisions', {
    id: 'd',
    escalationId: escalations[0].id,
    stateVersion,
    choice: 'hold',
    reason: 'No.',
  });
  await api.until('/incidents/p', { status: 'closed' });
  const fork = (parent, id, changes) => api.post(`/incidents/${parent}/forks`, { id, at: 1, ...changes });
  const later = (party) => ({ atSeconds: 60, evidence: { kind: 'threshold-changed', party, threshold: 0 } });
  expect(await fork('p', 'x', { evidence: [later('nobody')] })).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('"nobody"') },
  });

  // Rules in the place of rules are no change, so the decision is repeated.
  await fork('p', 'same', { at: seq, agents: 'rules' });
  await api.until('/incidents/same', { status: 'closed' });

  await fork('p', 'eased', { evidence: DEADLOCK.parties.map(({ id }) => later(id)) });
  await api.until('/incidents/eased', { status: 'awaiting-human', stateVersion: 1 });
  const { repeats } = await api.read('/diff?a=p&b=eased&seeds=2');
  expect(repeats.figures.filter(({ difference }) => difference.value !== 0)).not.toEqual([]);

  const viewer = await api.as('viewer');
  expect(await viewer.get('/diff?a=p&b=eased&seeds=2')).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('"eased" is still open') },
  });
  expect((await viewer.get('/diff?a=p&b=eased')).status).toBe(200);

  expect((await fork('eased', 'more', { evidence: [later('health')] })).status).toBe(201);
  expect((await api.read('/incidents/more/forks')).self.changes).toEqual([
    `With the new evidence "added-${DEADLOCK.parties.length + 1}".`,
  ]);
  const { matches } = await api.read(`/search?q=${DEADLOCK.name}`);
  expect(Object.fromEntries(matches.map(({ id, forkedFrom = null }) => [id, forkedFrom]))).toEqual({
    p: null,
    same: 'p',
    eased: 'p',
    more: 'eased',
  });
});

it("counts a fork's refused model calls where no alert reads them, and does not repeat it with rules", async () => {
  const model = await modelServer(fail(401));
  const api = await openServer({ env: model.env });
  await api.start('p', CLINIC, { status: 'closed' });
  await api.post('/incidents/p/forks', { id: 'f', at: 1, agents: 'claude' });
  await api.until('/incidents/f', { status: 'awaiting-human' });
  const metrics = await api.read('/../../metrics');
  expect(metrics).toMatch(/^muster_model_calls_failing\{.*purpose="fork"/m);
  expect(metrics).not.toMatch(/purpose="turn"|^muster_failed_(attempts|turns)_total\S* [1-9]/m);
  expect(await api.get('/diff?a=p&b=f&seeds=2')).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('only in their agents') },
  });
});

it("starts a fork with a long past from its parent's world, which is the one that verify builds", async () => {
  const api = await openServer();
  const { store } = api.archive;
  const parent = await negotiate(0);
  for (let count = 0; count < 60; count++) {
    const evidence = { id: `e${count}`, kind: 'threshold-changed', party: parent.entries[0].data.agents[0].id };
    parent.hand(evidence.id, { kind: 'evidence', evidence: { ...evidence, threshold: 20 + (count % 31) }, by: 'ana' });
  }
  await keep(api.archive, 'p', await parent.run());
  const at = parent.entries.findLast(({ type }) => type === 'round.started').seq;
  expect((await api.post('/incidents/p/forks', { id: 'f', at })).status).toBe(201);
  await api.until('/incidents/f', { status: 'closed', plan: parent.situation.commit.plan });

  const [opened] = await store.records.read('f', { toSeq: 1 });
  const { setting: _setting, ...replayed } = openSituation(parent.situation.setting.domain, opened.data);
  expect(JSON.parse((await store.snapshots.find('f', 1)).body)).toEqual(replayed);
  expect(await api.read('/incidents/f/verification')).toMatchObject({ valid: true, forecasts: 'reproduced' });
});
