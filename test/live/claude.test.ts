import { describe, expect, it, vi } from 'vitest';
import { startIncident } from '../../service/incidents/start.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { openMuster } from '../harness/muster.ts';

// These call whatever ANTHROPIC_BASE_URL names, by default the real API, and cost money.

const TOKENS = 200_000;
const PATIENCE_MS = 900_000;
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(ANTHROPIC_|MUSTER_(MODEL|VOTE_MODEL|PROMPTS))/.test(name)),
);

if (!env.ANTHROPIC_API_KEY) throw new Error('The live tests need ANTHROPIC_API_KEY, and it is not set.');

describe('a live model', { timeout: PATIENCE_MS }, () => {
  it.each(['table/clinic', 'wildfire/road-closure'])('agrees on %s with no failed turn', async (name) => {
    const rig = await openMuster({ env });
    const { domain, scenario } = await loadScenario(name);
    const bounded = { ...scenario, limits: { ...scenario.limits, incidentTokens: TOKENS } };
    await startIncident(rig.muster, { id: 'live', by: 'test', domain, scenario: bounded, agents: 'claude' });
    const summary = await vi.waitUntil(
      async () => {
        const latest = await summarise(rig.muster, 'live');
        return ['closed', 'awaiting-human'].includes(latest.status) && latest;
      },
      { timeout: PATIENCE_MS, interval: 500 },
    );

    const attempts = await rig.muster.store.attempts.list({ incidentId: 'live' });
    const columns = ['round', 'exchange', 'agent', 'model', 'inputTokens', 'cacheReadTokens', 'outputTokens', 'detail'];
    console.table(attempts, columns);
    console.log(name, summary.usage);
    expect(await rig.entries('live', 'turn.failed')).toEqual([]);
    expect(summary).toMatchObject({ status: 'closed', escalations: [] });
    await rig.expectValid('live');
  });
});
