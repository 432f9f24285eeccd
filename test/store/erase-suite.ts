import { expect, it } from 'vitest';
import { sweepAfterErasures } from '../../service/incidents/erase.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { muster } from '../harness/command.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { eventually } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { MARKS, serverWithSecrets } from '../harness/secrets.ts';
import { openServer } from '../harness/server.ts';

/** `openStore` gives the variables of an empty store, and a function that reads all the bytes of its files. */
export function eraseSuite(openStore) {
  it('erases an incident from every table, file and workflow, and names what holds a copy', async () => {
    const { env, bytes } = await openStore();
    const { api, outputId } = await serverWithSecrets(env);
    const left = async (...marks) => {
      const all = await bytes(api);
      return marks.filter((mark) => all.includes(mark));
    };
    const erase = (id) => api.send('DELETE', `/incidents/${id}`);
    const report = { id: 'r', kind: 'official-alert', identifier: 'a', sender: 'Wombatville', event: 'Numbats' };
    await api.post('/incidents/fire/evidence', report);
    await api.until('/memory?q=numbats', { memories: [{ incidentId: 'fire' }] });
    await api.post(`/evaluation/outputs/${outputId}/labels`, { id: 'l', labels: { grounded: 'pass' }, blind: true });
    await api.post('/evaluation/sets/kept/cases', { id: 'c', outputId });
    expect((await muster(['eval', '--set', 'kept'], api.env)).stderr).not.toMatch(/error/i);
    await api.until('/evaluation/runs', {
      runs: expect.arrayContaining([expect.objectContaining({ source: expect.stringMatching(/^set:kept/) })]),
    });
    const ofFire = ['Wombatville', 'Numbats', 'numbat'];
    const ofTables = ['Private table', MARKS.score, MARKS['changed threshold'], MARKS["model's reply"]];
    expect(await left(...ofFire, ...ofTables)).toEqual([...ofFire, ...ofTables]);

    expect((await (await api.as('operator')).send('DELETE', '/incidents/fire')).status).toBe(403);
    const first = await erase('fire');
    expect(first).toMatchObject({ status: 200, body: { id: 'fire', by: 'admin', copies: ['the fork "what-if"'] } });
    // PostgreSQL keeps a deleted row for as long as some other query might see it, so a first rewrite can leave one.
    await eventually(async () => {
      expect((await erase('fire')).body).toEqual(first.body);
      expect(await left(...ofFire)).toEqual([]);
    });
    expect(await api.get('/incidents/fire/state')).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('erased by admin') },
    });
    expect((await api.post('/incidents', { id: 'fire', scenario: HAMLET })).status).toBe(409);
    expect((await api.read('/audit?action=erased')).events).toMatchObject([{ by: 'admin', subject: 'fire' }]);
    expect(await api.read('/incidents/what-if/verification')).toMatchObject({ valid: true });
    expect((await api.get('/incidents/what-if/report')).status).toBe(200);

    const { code, stdout } = await muster(['erase', 'table', '--json'], api.env);
    expect([code, JSON.parse(stdout).copies]).toEqual([0, expect.arrayContaining(['the case set "kept"'])]);
    expect((await api.read('/evaluation/sets/kept')).cases).toMatchObject([{ labels: { grounded: 'pass' } }]);
    await erase('broken');
    // A verdict that a judge was still working on arrives, and then the time for such stragglers passes.
    const { db } = api.archive.store;
    const late = {
      output_id: 'gone',
      policy: 'p',
      judge: 'j',
      criterion: 'c',
      verdict: 'fail',
      explanation: MARKS.score,
    };
    await db.insertInto('scores').values(late).execute();
    await db.updateTable('erasures').set({ sweep_at: '2020-01-01T00:00:00.000Z' }).execute();
    // The worker rests long after each sweep that rewrites the database, so the test does not wait for its next.
    const sweep = () => eventually(() => api.temporal.use(sweepAfterErasures));
    await sweep();
    expect(await api.archive.store.erasures.unswept()).toEqual([]);
    expect(await db.selectFrom('scores').selectAll().where('output_id', '=', 'gone').execute()).toEqual([]);
    await api.send('DELETE', `/evaluation/sets/kept/cases/${outputId}`);
    await sweep();
    expect(await db.selectFrom('outputs').select('id').where('source', 'like', 'set:%').execute()).toEqual([]);
    await eventually(async () => {
      await erase('broken');
      expect(await left(...ofTables)).toEqual([]);
    });

    const connected = await api.temporal.use(async (muster) => muster);
    await eventually(async () => {
      const running = [];
      for await (const { workflowId } of connected.client.workflow.list({
        query: `WorkflowId STARTS_WITH "${incidentWorkflowId(connected, '')}"`,
      }))
        running.push(workflowId.split('/')[1]);
      expect(new Set(running)).toEqual(new Set(['what-if']));
    });
  });

  it('names a fork of a fork that has itself been erased', async () => {
    const api = await openServer({ env: (await openStore()).env });
    await api.start('a', CLINIC, { status: 'closed' });
    for (const [parent, id] of ['ab', 'bc']) await api.post(`/incidents/${parent}/forks`, { id, at: 1 });
    for (const id of 'ba') expect((await api.send('DELETE', `/incidents/${id}`)).body.copies).toEqual(['the fork "c"']);
  });

  it('erases by age what has closed, and nothing that is open', async () => {
    const api = await openServer({ env: { ...(await openStore()).env, MUSTER_RETENTION_DAYS: '0.00001' } });
    await api.start('open', HAMLET, { status: 'agreed' }, { keepOpen: true });
    await api.post('/incidents', { id: 'over', scenario: HAMLET });
    await eventually(async () =>
      expect((await api.get('/incidents/over')).body.detail).toContain('erased by retention'),
    );
    expect((await api.get('/incidents/open')).status).toBe(200);
  });
}
