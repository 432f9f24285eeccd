import { expect } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { presetNames } from '../../service/scenario/presets.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { fail, inTurn, modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

/** For each domain, its first preset with a script, or else its first. */
export async function presetOfEachDomain() {
  const all = await Promise.all((await presetNames()).map(async (name) => ({ name, ...(await loadScenario(name)) })));
  return BUILT_IN_DOMAINS.map(({ id }) => {
    const own = all.filter(({ domain }) => domain.id === id);
    return own.find(({ scenario }) => scenario.script.length > 0) ?? own[0];
  });
}

/** Fills a new store through the API. */
export async function tellStory(env) {
  const model = await modelServer(inTurn(fail(529, { headers: { 'retry-after-ms': '10' } })));
  const server = await openServer({ env: { MUSTER_JUDGE: 'rules', ...model.env, ...env } });
  const muster = await server.temporal.use(async (connected) => connected);
  const post = (path, body) => eventually(async () => expect((await server.post(path, body)).status).toBeLessThan(300));
  await server.as('viewer');

  for (const { domain, scenario } of await presetOfEachDomain()) {
    const limits = { ...scenario.limits, rounds: 3, unattended: false };
    await post('/incidents', { id: domain.id, scenario: { ...scenario, limits } });
    await server.until(`/incidents/${domain.id}`, { status: expect.stringMatching(/closed|awaiting-human/) });
    await atRest(muster);
    if ((await server.read(`/incidents/${domain.id}`)).status !== 'closed')
      await post(`/incidents/${domain.id}/close`, { id: 'end' });
  }

  // A cue, a Claude turn with a retry, signals, a refused update and an accepted one, and rollovers.
  const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('scripted', 96) }];
  const eventful = { ...DEADLOCK, script, agents: { budget: { kind: 'claude' } }, limits: { historyEvents: 60 } };
  await post('/incidents', { id: 'eventful', scenario: eventful });
  await server.until('/incidents/eventful', { status: 'awaiting-human' });
  await post('/incidents/eventful/pause', { id: 'pause' });
  await post('/incidents/eventful/evidence', budgetNeeds('reported', 97));
  for (const control of ['step', 'resume']) await post(`/incidents/eventful/${control}`, { id: control });
  await server.until('/incidents/eventful', { escalations: [{ id: 'escalation-2' }] });
  const decision = { id: 'hold', escalationId: 'escalation-2', stateVersion: 3, choice: 'hold', reason: 'Wait.' };
  const stale = await server.post('/incidents/eventful/decisions', { ...decision, id: 'stale', stateVersion: 1 });
  expect(stale.status).toBe(409);
  await post('/incidents/eventful/decisions', decision);
  await server.until('/incidents/eventful', { status: 'closed' });

  // A fork that meets its parent's evidence and repeats its decision, and an incident whose clock stands still.
  await post('/incidents/eventful/forks', { id: 'forked', at: 1, agents: 'rules' });
  await server.until('/incidents/forked', { status: expect.stringMatching(/closed|awaiting-human/) });
  await post('/incidents', { id: 'clocked', scenario: HAMLET, speed: 0 });
  await server.until('/incidents/clocked', { status: 'agreed' });

  await post('/incidents', { id: 'waiting', scenario: DEADLOCK });
  await server.until('/incidents/waiting', { status: 'awaiting-human' });
  await atRest(muster);
  await server.until('/health', { judgeBacklog: { rounds: 0 } });
  await muster.telemetry.flush();
  return { server };
}

/** Every run of every workflow, oldest first, once none goes on but those of idle incidents. */
function atRest({ client, taskQueue }) {
  return eventually(async () => {
    const all = [];
    for await (const one of client.workflow.list({ query: `TaskQueue = "${taskQueue}"` })) all.unshift(one);
    expect(all).not.toEqual([]);
    for (const { type, workflowId } of all.filter(({ status }) => status.name === 'RUNNING')) {
      expect(type).toBe('incident');
      expect(await client.workflow.getHandle(workflowId).query('progress')).toMatchObject({ idle: true });
    }
    return all.sort((a, b) => a.startTime - b.startTime);
  });
}
