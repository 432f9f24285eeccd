import { expect, it } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { presetFields } from '../domains/incidents.ts';
import { muster } from '../harness/command.ts';
import { gust, HAMLET } from '../harness/hamlet.ts';
import { embeddings } from '../harness/loopback.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { remoteAgent } from '../harness/remote.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { section, speakerOf } from '../harness/sensible-model.ts';
import { openServer } from '../harness/server.ts';

const CLOSED = { status: 'closed' };
const scripted = (...pieces) => ({ ...HAMLET, script: pieces.map((evidence) => ({ atSeconds: 0, evidence })) });
const textsOf = ({ memories }) => memories.map(({ text }) => text);

it('a model recalls what was public in other incidents, and what it recalled is kept with its turn', async () => {
  const model = await modelServer();
  const api = await openServer({ env: model.env });
  // It names the hamlet, so it would be the best match for the cue.
  const fact = { kind: 'more-people', community: 'hamlet', people: 7 };
  await api.start('earlier', scripted(gust(15), { id: 'o', kind: 'observation', agent: 'logistics', fact }), CLOSED);
  const found = await api.read('/memory?q=hamlet&kind=report');
  expect(found).toMatchObject({ method: 'full-text', embeddings: null, memories: [{ recallable: false }] });

  model.script.push(fail(500));
  await api.start('later', { ...scripted(gust(20)), name: `${HAMLET.name} again` }, CLOSED, { agents: 'claude' });
  const turn = await api.read('/incidents/later/turns/2/1/evacuation');
  expect(turn.recalled.map(({ incidentId, topic }) => `${incidentId} ${topic}`)).toEqual([
    'earlier evidence:wind-shift',
    'earlier plan.committed',
    'earlier incident.closed',
  ]);
  const prompt = model.requests.findLast(({ body }) => speakerOf(body) === 'evacuation').body;
  expect(section(prompt, 'memory')).toEqual(turn.recalled.map(({ kind, text }) => ({ kind, text })));
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain(found.memories[0].text);
  expect((await api.read('/incidents/earlier/turns/1/1/evacuation')).recalled).toBeNull();
});

it("no agent recalls a person's reason, a party's threshold or a table's scores", async () => {
  const model = await modelServer();
  const api = await openServer({ env: model.env });
  const { escalations, stateVersion } = await api.start('first', 'table/deadlock', { status: 'awaiting-human' });
  const decision = { id: 'd', escalationId: escalations[0].id, stateVersion, choice: 'hold' };
  const { name } = await api.read('/incidents/first');
  await api.post('/incidents/first/decisions', { ...decision, reason: `${name}: one needs 7919` });
  await api.until('/incidents/first', CLOSED);
  expect(textsOf(await api.read('/memory?q=7919'))).toEqual([`admin chose hold: ${name}: one needs 7919`]);

  await api.start(
    'second',
    { ...presetFields(table, 'deadlock'), limits: { recallOwnScenario: true } },
    { status: 'awaiting-human' },
    { agents: 'claude' },
  );
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toMatch(/7919|Total score/);
});

it('a decision is found by what it was about', async () => {
  const api = await openServer();
  const { escalations, stateVersion } = await api.start('i', 'dispatch/one-ambulance', { status: 'awaiting-human' });
  const { id: escalationId, options } = escalations[0];
  await api.post('/incidents/i/decisions', {
    id: 'd',
    escalationId,
    stateVersion,
    choice: options[1].id,
    reason: 'Younger.',
  });
  await api.until('/incidents/i', CLOSED);
  const topicsFor = async (q) => (await api.read(`/memory?kind=decision&q=${q}`)).memories.map(({ topic }) => topic);
  for (const words of ['who waits', 'choking child']) {
    expect(await topicsFor(words), words).toEqual(expect.arrayContaining(['escalation.decided', 'plan.committed']));
  }
});

it('no agent recalls another run of its own scenario, whatever its seed or name', async () => {
  const api = await openServer({ env: (await modelServer()).env });
  const recalledIn = async (id, scenario) => {
    await api.start(id, scenario, CLOSED, { agents: 'claude' });
    return (await api.read(`/incidents/${id}/turns/1/1/health`)).recalled.map(({ incidentId }) => incidentId);
  };
  const other = { ...CLINIC, parties: CLINIC.parties.map((party) => ({ ...party, threshold: 50 })) };
  await api.start('first', { ...CLINIC, name: 'Site and hours' }, CLOSED);
  expect(await recalledIn('renamed', { ...CLINIC, name: 'Site', seed: 9 })).toEqual([]);
  await api.start('namesake', { ...other, name: 'Hours' }, CLOSED);
  expect(await recalledIn('edited', { ...CLINIC, name: 'Hours' })).toEqual([]);
  expect(await recalledIn('stranger', { ...CLINIC, name: 'Site plan' })).toEqual(['namesake']);
  expect(await recalledIn('asked', { ...CLINIC, name: 'Site', limits: { recallOwnScenario: true } })).toEqual([
    expect.not.stringMatching('namesake'),
  ]);
});

it('a remote agent recalls only the incidents in which it had a seat', async () => {
  const api = await openServer();
  for (const name of ['ours', 'theirs']) await api.post('/agents', { id: name, name, url: (await remoteAgent()).url });
  let count = 0;
  const recalledBy = async (name) => {
    const id = `${name}-${++count}`;
    const scenario = {
      ...CLINIC,
      name: `Site ${count}`,
      script: [{ atSeconds: 9, evidence: budgetNeeds('e', 40 - count) }],
    };
    await api.start(id, scenario, CLOSED, { remote: { budget: { name } } });
    return (await api.read(`/incidents/${id}/turns/1/1/budget`)).recalled.map(({ incidentId }) => incidentId);
  };
  await api.start('unseated', CLINIC, CLOSED);
  expect([await recalledBy('ours'), await recalledBy('theirs'), await recalledBy('ours')]).toEqual([
    [],
    [],
    ['ours-1'],
  ]);
});

it('search is fused with vectors when an endpoint is configured, and falls back when it fails', async () => {
  const endpoint = await embeddings();
  const api = await openServer({ env: endpoint.env });
  const alert = { id: 'a', kind: 'official-alert', identifier: 'a', sender: 'County', event: 'Flood' };
  await api.start('i', scripted(alert), CLOSED);

  expect(await api.read('/memory?q=deluge')).toMatchObject({
    method: 'fused',
    embeddings: { model: 'tiny', waiting: 0, problem: null },
    memories: [{ text: 'Official alert from County: Flood.', foundBy: ['meaning'] }],
  });
  endpoint.answer = () => [503, { error: 'em-secret' }];
  expect(await api.read('/memory?q=floods&kind=report')).toMatchObject({
    method: 'full-text',
    embeddings: { problem: 'The endpoint in MUSTER_EMBEDDINGS_URL answered with status 503.' },
    memories: [{ foundBy: ['words'] }],
  });
});

it('the command searches it and rebuilds it', async () => {
  const endpoint = await embeddings();
  const api = await openServer();
  await api.start('i', scripted(gust(15)), CLOSED);
  const env = { MUSTER_DATA: api.env.MUSTER_DATA };
  // The same plan is agreed twice, and its text is embedded once.
  const rebuilt = await muster(['memory', 'rebuild', '--json'], { ...env, ...endpoint.env });
  expect(JSON.parse(rebuilt.stdout)).toEqual({ incidents: 1, memories: 4, embedded: 3 });
  expect((await muster(['memory', 'search', 'winds'], env)).stdout).toMatch(/^i, entry \d+, report: .*15/m);
  const first = await api.read('/memory?limit=3');
  const second = await api.read(`/memory?limit=3&cursor=${first.next}`);
  expect([[...textsOf(first), ...textsOf(second)], second.next]).toEqual([textsOf(await api.read('/memory')), null]);
});
