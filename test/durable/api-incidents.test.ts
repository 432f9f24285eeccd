import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { verifyRecord } from '../../features/records.ts';
import { packagePath } from '../../files/package-path.ts';
import { incidentListSchema } from '../../service/shapes/list.ts';
import { incidentStateSchema } from '../../service/shapes/state.ts';
import { summarySchema } from '../../service/shapes/summary.ts';
import { gate } from '../harness/gate.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { eventsOf, openServer } from '../harness/server.ts';

const WAITING = { status: 'awaiting-human' };

describe('starting', () => {
  test('takes a preset, a scenario or a file as users save it, once an id, and never a path', async () => {
    const api = await openServer();
    const start = (body) => api.post('/incidents', { id: 'a', ...body });
    const path = packagePath('scenarios', 'table', 'clinic.yaml');
    expect((await start({ scenario: path })).body.detail).toContain('is not a preset');
    const misspelt = readFileSync(path, 'utf8').replace('issues:', 'isues:');
    const refused = await start({ file: { name: 'mine.yaml', text: misspelt } });
    expect(refused).toMatchObject({
      status: 422,
      body: { detail: expect.stringMatching(/^mine\.yaml:\d+: isues.*issues/) },
    });
    expect((await start({ file: { name: 'wide.yaml', text: '\ufffd\ufffdd\0o\0' } })).body.detail).toContain('UTF-8');
    expect((await start({})).status).toBe(422);
    expect((await api.read('/incidents')).incidents).toEqual([]);

    expect((await start({ scenario: CLINIC })).status).toBe(201);
    const saved = `\ufeff${stringify(CLINIC).replaceAll('\n', '\r\n')}`;
    expect((await start({ file: { name: 'clinic.yaml', text: saved } })).status).toBe(201);
    for (const other of [{ scenario: 'table/clinic' }, { scenario: CLINIC, paceMs: 5 }]) {
      expect((await start(other)).status).toBe(409);
    }
    summarySchema.parse(await api.until('/incidents/a', { status: 'closed' }));
    const record = await api.read('/incidents/a/record');
    expect(verifyRecord(record, { domains: BUILT_IN_DOMAINS })).toMatchObject({ valid: true, complete: true });
    expect(await api.read('/incidents/a/verification')).toMatchObject({ valid: true, keysPinned: true });
    expect((await api.post('/incidents/a/evidence', budgetNeeds('late', 1))).status).toBe(409);

    const { presets, domains } = await api.read('/catalogue');
    expect(presets).toContainEqual(expect.objectContaining({ id: 'wildfire/normal', domain: 'wildfire' }));
    expect(JSON.stringify(domains.find(({ id }) => id === 'wildfire').evidenceSchema)).toContain('wind-shift');
  });
});

test('evidence in mid-round is applied once, and the state at each entry shows what it voided', async () => {
  const api = await openServer();
  // Parties that disclose would see the deadlock, and end the round in its second exchange.
  const inTheDark = { ...DEADLOCK, parties: DEADLOCK.parties.map((party) => ({ ...party, private: true })) };
  // The first exchange must not end before the round has heard of the pause.
  const [held, { steps }] = [gate(), api.archive.store];
  const finish = steps.finish.bind(steps);
  steps.finish = (...args) => held.wait().then(() => finish(...args));
  await api.start('a', inTheDark, { rounds: [{ exchanges: 0 }] }, { keepOpen: true, paceMs: 1_000 });
  expect((await api.post('/incidents/a/pause', { id: 'p' })).status).toBe(202);
  await eventually(async () =>
    expect(JSON.stringify(await api.read('/incidents/a/history?round=1'))).toMatch(/Signaled/),
  );
  held.open();
  await api.until('/incidents/a', { paused: true, rounds: [{ exchanges: 1 }] });
  await api.post('/incidents/a/step', { id: 's' });
  const before = await api.until('/incidents/a/state', { rounds: [{ exchanges: 2 }] });
  expect(before.blockers).not.toEqual([]);
  expect(before.headline).toContain(before.blockers[0].agent);
  const acceptances = (state, stance) =>
    state.rounds[0].proposals.flatMap(({ cells }) =>
      cells.filter((cell) => cell.stance === stance).map(({ seq }) => seq),
    );
  expect(acceptances(before, 'accepted')).not.toEqual([]);

  const report = (body) => api.post('/incidents/a/evidence', body).then(({ status }) => status);
  expect(await report({ ...budgetNeeds('e', 40), party: 'nobody' })).toBe(422);
  expect([await report(budgetNeeds('e', 40)), await report(budgetNeeds('e', 40))]).toEqual([202, 202]);
  expect(await report(budgetNeeds('e', 41))).toBe(409);
  await api.post('/incidents/a/resume', { id: 'r' });
  const after = incidentStateSchema.parse(await api.until('/incidents/a/state', { status: 'agreed', roundCount: 2 }));
  expect(after).toMatchObject({ stateVersion: 2, blockers: [], picturedPlanHash: after.plan.planHash });
  expect(after.picture).toMatchObject({ dealCount: 6, chosen: { passes: true }, parties: [{}, { threshold: 40 }] });
  expect(acceptances(after, 'voided')).toEqual(acceptances(before, 'accepted'));
  const bumps = (await api.read('/incidents/a/entries?type=state.bumped')).entries;
  expect(bumps).toMatchObject([{ seq: after.rounds[0].voidedBy.seq, data: { by: 'admin', evidence: { id: 'e' } } }]);

  // Another server has none of the first one's caches.
  const other = await openServer({ env: api.env });
  expect(await other.read(`/incidents/a/state?seq=${before.seq}`)).toMatchObject({
    ...before,
    lastSeq: expect.any(Number),
  });
  for (let seq = after.seq; seq >= 1; seq--) {
    const state = incidentStateSchema.parse(await other.read(`/incidents/a/state?seq=${seq}`));
    expect(state.stateVersion).toBe(seq < bumps[0].seq ? 1 : 2);
    expect(state.rounds.flatMap(({ proposals }) => proposals).filter((plan) => plan.seq > seq)).toEqual([]);
  }
  expect((await api.get('/incidents/a/state?seq=9999')).status).toBe(404);
  expect(await api.read('/incidents/a/rounds?limit=1')).toMatchObject({ boards: [{ round: 2 }], next: 2 });

  const [{ planHash, plan, seq }] = before.rounds[0].proposals;
  expect((await api.read(`/incidents/a/state?plan=${planHash}`)).picture.chosen.choices).toEqual(plan.choices);
  const found = async (text) => (await api.read(`/search?q=${encodeURIComponent(text)}`)).matches;
  expect(await found(planHash.slice(0, 7).toUpperCase())).toMatchObject([{ kind: 'plan', id: planHash, seq }]);
  expect(await found('e')).toMatchObject([{ kind: 'evidence', incidentId: 'a', seq: bumps[0].seq }]);
  expect(await found('CLIN')).toMatchObject([{ kind: 'incident', id: 'a' }]);
  expect(await found('%')).toEqual([]);

  expect((await api.post('/incidents/a/close')).status).toBe(202);
  await api.until('/incidents/a', { status: 'closed' });
});

test('entries page both ways under any filter, and a stream resumes on another server with no gap', async () => {
  const first = await openServer();
  const second = await openServer({ env: first.env });
  await first.start('a', 'wildfire/road-closure');
  const all = [];
  for (let connection = 0; all.at(-1)?.type !== 'incident.closed'; connection++) {
    const headers = { 'Last-Event-ID': String(all.at(-1)?.seq ?? '') };
    for await (const { id, entry } of eventsOf(
      await [first, second][connection % 2].request('/incidents/a/events', { headers }),
    )) {
      all.push(entry);
      if (id % 7 === 0 || entry.type === 'incident.closed') break;
    }
  }
  expect(all).toEqual(await first.archive.store.records.read('a'));

  async function pages(filter, order) {
    const seqs = [];
    for (let next = ''; next !== null; ) {
      const page = await first.read(
        `/incidents/a/entries?${filter}&order=${order}&limit=3&${order === 'asc' ? 'after' : 'before'}=${next}`,
      );
      seqs.push(...page.entries.map(({ seq }) => seq));
      next = page.next;
    }
    return seqs;
  }
  const filters = {
    'agent=logistics': ({ data }) => (data.envelope?.from ?? data.agent) === 'logistics',
    'type=ACCEPT,round.ended': ({ type, data }) => type === 'round.ended' || data.envelope?.kind === 'ACCEPT',
    'text=Road-Closed&type=state.bumped': ({ type, data }) =>
      type === 'state.bumped' && data.evidence.kind === 'road-closed',
    'round=2&type=message': ({ type, round }) => type === 'message' && round === 2,
  };
  for (const [filter, keeps] of Object.entries(filters)) {
    const expected = all.filter(keeps).map(({ seq }) => seq);
    expect(expected, filter).not.toEqual([]);
    expect(await pages(filter, 'asc'), filter).toEqual(expected);
    expect(await pages(filter, 'desc'), filter).toEqual(expected.toReversed());
  }
  expect(await pages('text=nobody+says+this', 'asc')).toEqual([]);
  expect((await first.read('/incidents/a/state')).picture.fire).not.toEqual([]);
});

test('waiting incidents come first, take one decision each, and can all be sent back once', async () => {
  const api = await openServer();
  await Promise.all([
    api.start('done', CLINIC, { status: 'closed' }),
    ...['a', 'b', 'c'].map((id) => api.start(id, DEADLOCK, WAITING)),
  ]);
  const page = incidentListSchema.parse(await api.read('/incidents?limit=2'));
  const rest = await api.read(`/incidents?limit=2&cursor=${page.next}`);
  const rows = [...page.incidents, ...rest.incidents];
  expect(rows.map(({ need }) => need)).toEqual(['waiting', 'waiting', 'waiting', 'closed']);
  expect(new Set(rows.map(({ id }) => id)).size).toBe(4);
  expect(rest).toMatchObject({ next: null, counts: { waiting: 3, closed: 1, agreed: 0 } });
  expect((await api.read('/attention')).calls.map(({ incidentId }) => incidentId).sort()).toEqual(['a', 'b', 'c']);

  await api.post('/incidents/a/evidence', budgetNeeds('e', 96));
  await api.until('/incidents/a', { ...WAITING, stateVersion: 2 });
  const decision = { id: 'd', escalationId: 'escalation-1', stateVersion: 1, choice: 'hold', reason: 'Safest.' };
  const stale = await api.post('/incidents/a/decisions', decision);
  expect(stale).toMatchObject({ status: 409, body: { detail: expect.stringContaining('the incident is at 2') } });
  const decide = (body) => api.post('/incidents/c/decisions', body).then(({ status }) => status);
  expect([await decide(decision), await decide(decision), await decide({ ...decision, id: 'd2' })]).toEqual([
    200, 200, 409,
  ]);

  const request = { id: 'all', reason: 'The outage is over.' };
  expect((await api.post('/renegotiations', request)).body).toEqual({ sent: ['a', 'b'], skipped: [], more: false });
  await api.until('/incidents/b', { escalations: [{ id: 'escalation-2' }] });
  expect((await api.post('/renegotiations', request)).body.sent).toEqual(['a', 'b']);
  expect((await api.read('/incidents/b/entries?type=escalation.decided')).entries).toHaveLength(1);
  const named = await api.post('/renegotiations', { ...request, id: 'some', incidents: ['b', 'done'] });
  expect(named.body).toMatchObject({ sent: ['b'], skipped: [{ incidentId: 'done' }] });
});
