import { createServer } from 'node:http';
import { expect, it, vi } from 'vitest';
import { advisoriesFollower } from '../../features/advisories/follower.ts';
import { backlogFollower } from '../../features/evaluation/store/backlog.ts';
import { evaluationOf } from '../../features/evaluation/store/index.ts';
import { countersFollower } from '../../features/health/follower.ts';
import { Memories } from '../../features/memory/memories.ts';
import { memoryFollower } from '../../features/memory/rows.ts';
import { webhookFollower } from '../../features/webhook/events.ts';
import { planMentionsFollower } from '../../store/plan-mentions.ts';
import { muster } from '../harness/command.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { scrape } from '../harness/metrics.ts';
import { modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { listen } from '../harness/otlp-receiver.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

const FOLLOWERS = [
  advisoriesFollower,
  backlogFollower,
  countersFollower,
  memoryFollower,
  webhookFollower,
  planMentionsFollower,
];

it('with every follower throwing, incidents run and verify, and the followers then count everything once', async () => {
  // Each fails after its work, which the failure must undo.
  const broken = FOLLOWERS.map((follower) => {
    const { follow } = follower;
    return vi.spyOn(follower, 'follow').mockImplementation(async (tx, page) => {
      await follow(tx, page);
      throw new Error('Broken.');
    });
  });
  const search = vi.spyOn(Memories.prototype, 'search').mockRejectedValue(new Error('Broken.'));
  const posted = [];
  const port = await listen(
    createServer((request, response) => response.end(void posted.push(request.headers['webhook-id']))),
  );
  const api = await openServer({ env: { ...(await modelServer()).env, MUSTER_JUDGE: 'off' } });
  await api.send('PUT', '/webhook', { id: 'w', url: `http://127.0.0.1:${port}` });

  await api.start('fire', HAMLET, {}, { keepOpen: true });
  await api.until('/incidents/fire/advisories/residents-v1', { revisions: [{ kind: 'rules' }] });
  const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('e', 40) }];
  await api.start('clinic', { ...CLINIC, script }, { status: 'closed' }, { agents: 'claude' });
  await api.start('wings', DEADLOCK, { status: 'awaiting-human' });
  for (const id of ['fire', 'clinic', 'wings']) {
    expect(await api.read(`/incidents/${id}/verification`)).toMatchObject({ valid: true, forecasts: 'reproduced' });
  }

  const { store } = api.archive;
  const [commit] = await store.records.read('clinic', { types: ['plan.committed'] });
  async function followed() {
    const series = Object.entries(await scrape(api.archive));
    await store.cursors.catchUp(backlogFollower);
    const counted = /^muster_(rounds|escalations|discarded|round_duration_seconds_(count|sum))/;
    return {
      counts: Object.fromEntries(series.filter(([name]) => counted.test(name))),
      unjudged: (await store.db.selectFrom('unjudged_rounds').select('round').execute()).length,
      memories: (await api.read('/memory?limit=100')).memories
        .map(({ incidentId, topic }) => `${incidentId} ${topic}`)
        .sort(),
      advisories: (await api.read('/advisories')).advisories.map(({ id }) => id),
      mentions: (await store.planMentions.startingWith(commit.data.planHash, 10)).length,
      deliveries: (await api.read('/webhook')).deliveries.length,
    };
  }
  const behind = await followed();
  expect(behind).toMatchObject({ unjudged: 0, memories: [], advisories: [], mentions: 0, deliveries: 0 });
  expect(Object.values(behind.counts).filter(Boolean)).toEqual([]);
  for (const spy of [...broken, search]) expect(spy).toHaveBeenCalled();

  for (const spy of broken) spy.mockRestore();
  await api.until('/webhook', { deliveries: [{ status: 'delivered', incidentId: 'wings' }] });
  const [level] = await Promise.all([followed(), followed(), followed()]);
  const voided = await store.attempts.tokensOfTurns('clinic', 1);
  expect(voided).toBeGreaterThan(0);
  expect(level).toMatchObject({
    counts: {
      'muster_rounds_total{outcome="committed"}': 2,
      'muster_rounds_total{outcome="voided"}': 1,
      'muster_rounds_total{outcome="escalated"}': 1,
      muster_discarded_tokens_total: voided,
    },
    unjudged: 4,
    memories: [
      `clinic evidence:${script[0].evidence.kind}`,
      'clinic incident.closed',
      'clinic plan.committed',
      'fire plan.committed',
    ],
    advisories: ['residents-v1'],
    mentions: 1,
  });

  // The judge is off here, so those rounds are no cause for a warning or an alert.
  expect((await api.read('/health')).judgeBacklog).toBeNull();
  expect(await evaluationOf(store).backlog.size()).toEqual({ rounds: 0, since: null });
  expect(Object.entries(await scrape(api.archive)).filter(([name, value]) => /unjudged/.test(name) && value)).toEqual(
    [],
  );

  for (const table of ['memories', 'advisories', 'plan_mentions', 'unjudged_rounds'])
    await store.db.deleteFrom(table).execute();
  expect(await muster(['rebuild'], api.env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Incidents read: 3.'),
  });
  expect(await followed()).toEqual(level);
  await eventually(() => expect(posted).toHaveLength(1));
});
