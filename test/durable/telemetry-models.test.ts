import { describe, expect, it } from 'vitest';
import { prune } from '../../service/incidents/prune.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { scrape } from '../harness/metrics.ts';
import { fail, inTurn, say } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { otlpReceiver } from '../harness/otlp-receiver.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { section, speech } from '../harness/sensible-model.ts';
import { openWithModel } from '../harness/with-model.ts';

process.env.OTEL_BSP_SCHEDULE_DELAY = '50';

/** A score that only `budget` knows. */
const CANARY = '731337.25';
const [health, budget] = CLINIC.parties;
const SECRETIVE = { parties: [health, { ...budget, scores: { ...budget.scores, site: [20, Number(CANARY)] } }] };

async function exported(respond, scenario, env = {}) {
  const collector = await otlpReceiver();
  const rig = await openWithModel(respond, { ...collector.env, OTEL_METRIC_EXPORT_INTERVAL: '500', ...env });
  await rig.begin(scenario);
  await incidentWorkflow(rig.muster, 'i').result();
  await eventually(() => expect(collector.spans.map(({ name }) => name)).toContain('RunWorkflow:incident'));
  await rig.muster.telemetry.flush();
  return { ...rig, collector };
}

describe("an agent's secret", () => {
  it("is in no other agent's request before it is disclosed, and in no export", async () => {
    const disclose = (body) => {
      const cites = section(body, 'observations').map(({ id }) => id);
      return say({ messages: [speech('SHARE_EVIDENCE', { cites, text: `I score the south at ${CANARY}.` })] });
    };
    const echo = fail(500, { message: `Could not read ${CANARY}` });
    const rig = await exported(inTurn(echo, say({ messages: [] }), disclose), SECRETIVE);

    expect(rig.requestsOf('budget')[0].raw).toContain(CANARY);
    expect(
      rig
        .requestsOf('health')
        .slice(0, 3)
        .map(({ raw }) => raw.includes(CANARY)),
    ).toEqual([false, false, true]);
    expect(rig.collector.spans.filter(({ failed }) => failed)).not.toEqual([]);
    expect(rig.collector.raw).not.toContain(CANARY);
  });

  it('is exported with the opt-in, and the key still is not', async () => {
    const rig = await exported(undefined, SECRETIVE, { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' });
    expect(rig.collector.raw).toContain(CANARY);
    expect(rig.collector.raw).not.toContain(rig.model.env.ANTHROPIC_API_KEY);
  });
});

it('traces and counts each model call once, and keeps the totals through a prune', async () => {
  const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('e', 44) }];
  const rig = await exported(inTurn(fail(500)), { script });
  const { store } = rig.muster;

  const { usage } = await summarise(rig.muster, 'i');
  const chats = (await store.spans.list({ operation: 'chat' })).spans;
  expect(chats).toHaveLength(rig.model.requests.length);
  expect(chats.reduce((sum, { inputTokens }) => sum + inputTokens, 0)).toBe(usage.inputTokens);
  const turns = await store.spans.turns('i', 2);
  expect(turns).toHaveLength(chats.filter(({ round }) => round === 2).length);
  for (const turn of turns) {
    const { model, promptHash, traceId } = chats.find(
      ({ round, exchange, agent }) => round === 2 && exchange === turn.exchange && agent === turn.agent,
    );
    expect(turn).toMatchObject({ agentKind: 'claude', model, promptHash, traceId });
    expect(promptHash).toMatch(/^[0-9a-f]+$/);
  }

  const series = await scrape(rig.muster);
  const sumOf = (start) =>
    Object.entries(series).reduce((sum, [name, value]) => sum + (name.startsWith(start) ? value : 0), 0);
  const voided = chats.filter(({ round }) => round === 1);
  expect(sumOf('muster_tokens_total')).toBe(usage.inputTokens + usage.outputTokens);
  expect(series.muster_discarded_tokens_total).toBe(
    voided.reduce((sum, chat) => sum + chat.inputTokens + chat.outputTokens, 0),
  );
  expect(sumOf('muster_estimated_cost_usd')).toBeGreaterThan(0);
  expect([sumOf('muster_failed_attempts_total'), sumOf('muster_exhausted_retries_total')]).toEqual([1, 0]);

  expect(await prune(rig.muster, 0, false)).toMatchObject({ attempts: chats.length });
  expect((await rig.attemptsOf('budget')).filter(({ prompt, reply, detail }) => prompt || reply || detail)).toEqual([]);
  expect((await summarise(rig.muster, 'i')).usage).toEqual(usage);
});
