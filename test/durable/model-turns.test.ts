import { describe, expect, it } from 'vitest';
import { MODEL_KINDS } from '../../models/settings.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { readTurn } from '../../service/viewing/turn.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { callTools, fail, hang, inTurn, modelServer, refuse, say } from '../harness/model-server.ts';
import { BYTES_PER_TOKEN } from '../harness/model-tokens.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { section, speech } from '../harness/sensible-model.ts';
import { openWithModel } from '../harness/with-model.ts';

const SOON = { headers: { 'retry-after-ms': '10' } };
const billed = ({ requests }) => ({
  modelCalls: requests.length,
  inputTokens: requests.reduce((sum, { usage }) => sum + (usage ? inputOf(usage) : 0), 0),
  outputTokens: requests.reduce((sum, { usage }) => sum + (usage?.output_tokens ?? 0), 0),
});
const inputOf = (usage) => usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
const historyOf = (rig) =>
  rig.muster.client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(rig.muster, 'i'), 1));

describe('a Claude agent', () => {
  it('agrees with a rule-based one, and every attempt is stored', async () => {
    const rig = await openWithModel(inTurn(fail(529, SOON), say('Yes!')));
    await rig.begin({ agents: { health: { kind: 'rules' }, budget: { model: 'claude-opus-5-6' } } });
    const { usage } = await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    await rig.expectValid('i');

    expect(usage).toEqual(billed(rig.model));
    const attempts = await rig.attemptsOf('budget');
    expect(attempts.map(({ prompt }) => prompt)).toEqual(rig.model.requests.map(({ body }) => body));
    expect(attempts.slice(0, 3)).toMatchObject([
      { step: 1, attempt: 1, errorClass: 'unavailable', reply: null, model: 'claude-opus-5-6' },
      { step: 1, attempt: 2, errorClass: 'invalid-output', reply: { content: [{ text: 'Yes!' }] } },
      { step: 2, attempt: 1, errorClass: null, inputTokens: inputOf(rig.model.requests[2].usage) },
    ]);
    expect(attempts[2].cacheReadTokens).toBeGreaterThan(1000);
    for (const { promptHash, traceId, spanId } of attempts) {
      expect(`${promptHash} ${traceId} ${spanId}`).toMatch(/^[0-9a-f]{64} [0-9a-f]{32} [0-9a-f]{16}$/);
    }
    expect(new Set(attempts.map(({ spanId }) => spanId)).size).toBe(attempts.length);
  });
});

it('a reply that was not kept to its schema is discarded, and the same request is sent again', async () => {
  const consent = { messages: [speech('ACCEPT', { plan: 'S2' })] };
  const rig = await openWithModel(inTurn(say(consent, 'schema_enforcement_failed')));
  await rig.begin();
  await rig.until('i', { status: 'closed' });
  const [first, second] = rig.requestsOf('budget');
  expect(second.raw).toBe(first.raw);
  expect((await rig.attemptsOf('budget')).slice(0, 2)).toMatchObject([
    { step: 1, errorClass: 'invalid-output' },
    { step: 1, errorClass: null },
  ]);
});

it('a scenario mixes providers, each with its own model, spans and time', async () => {
  const local = await modelServer(undefined, 'openai');
  const rig = await openWithModel(undefined, { ...local.env, MUSTER_MODEL: 'small' });
  await rig.begin({ agents: { health: { kind: 'openai' } }, limits: { roundTimeMs: 500_000 } });
  await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
  await rig.expectValid('i');

  const [{ data: opening }] = await rig.entries('i', 'incident.opened');
  expect(opening.scenario.limits).toMatchObject({ turnTimeoutMs: 600_000, roundTimeMs: 500_000 });
  await rig.muster.telemetry.flush();
  const { spans } = await rig.muster.store.spans.list({ operation: 'chat' });
  const calls = spans.map(
    ({ agent, attributes, model }) => `${agent} ${attributes['gen_ai.provider.name']} ${model.slice(0, 6)}`,
  );
  expect(new Set(calls)).toEqual(new Set(['health openai small', 'budget anthropic claude']));
  const turn = await readTurn(rig.muster, { incidentId: 'i', round: 1, exchange: 1, agent: 'health' });
  expect(turn.steps[0].attempts).toMatchObject([
    { prompt: [{ role: 'system' }, { role: 'user' }], reply: expect.stringContaining('ACCEPT S1') },
  ]);
});

it('tokens that a server does not report are unknown, and still use up a budget', async () => {
  const rig = await openWithModel(undefined, {}, 'openai');
  rig.model.reportsUsage = false;
  await rig.begin({ agents: { health: { kind: 'rules' } }, limits: { roundTokens: 500 } });
  const { usage } = await rig.until('i', { rounds: [{ exchanges: 1 }], escalations: [{ cause: 'budget' }] });
  expect(usage).toEqual({ modelCalls: 1, inputTokens: null, outputTokens: null, callsWithoutUsage: 1 });
  expect(await rig.muster.store.modelCalls.counts({ fromMs: 0, bucketMs: 2 ** 50 })).toMatchObject([
    { withoutUsage: 1 },
  ]);
});

describe.each(MODEL_KINDS)('no commit without consent from %s', (kind) => {
  const consent = { messages: [speech('PROPOSE', { plan: 'S1' }), speech('ACCEPT', { plan: 'S1' })] };
  it.each([
    ['refusal', refuse, 2],
    ['cut-off', () => say(consent, 'max_tokens'), 2],
    ['invalid-output', () => say({ messages: [...consent.messages, speech('ACCEPT', { plan: 'T9' })] }), 4],
    ['oversized', () => say({ ...consent, more: 'x'.repeat(3 * 1024 * 1024) }), 2],
    ['bad-request', () => fail(400), 2],
    ['unavailable', () => fail(500, SOON), 6],
  ])('fails the turn on %s, within bounded requests, and escalates after two', async (reason, respond, requests) => {
    const rig = await openWithModel(respond, {}, kind);
    await rig.begin({ limits: { stepAttempts: 3 } });
    const { usage } = await rig.until('i', {
      plan: null,
      escalations: [{ cause: 'agent-failed', reason: expect.stringContaining('budget failed 2 turns in a row') }],
    });

    expect(await rig.entries('i', 'turn.failed')).toMatchObject([{ data: { reason } }, { data: { reason } }]);
    expect((await rig.entries('i', 'message')).filter(({ data }) => data.envelope.from === 'budget')).toEqual([]);
    expect(rig.requestsOf('budget')).toHaveLength(requests);
    expect((await rig.attemptsOf('budget')).map(({ errorClass }) => errorClass)).toEqual(Array(requests).fill(reason));
    expect(usage).toEqual(billed(rig.model));
  });

  it('aborts a call that outlasts the turn, and fails the turn', async () => {
    const rig = await openWithModel(hang, kind === 'openai' ? { MUSTER_MODEL_TIMEOUT_MS: '3000' } : {}, kind);
    const limits = { exchanges: 1, ...(kind === 'claude' && { turnTimeoutMs: 3_000 }) };
    await rig.begin({ agents: { health: { kind: 'rules' } }, limits });
    await rig.until('i', { status: 'awaiting-human', plan: null });

    expect(await rig.entries('i', 'turn.failed')).toMatchObject([{ data: { agent: 'budget', reason: 'timeout' } }]);
    expect(await rig.attemptsOf('budget')).toMatchObject([{ errorClass: 'timeout' }]);
    await eventually(() => expect(rig.model.requests).toMatchObject([{ aborted: true }]));
  });
});

describe('everything ends', () => {
  it.each([
    ['a bad key', { ANTHROPIC_API_KEY: 'wrong' }, undefined, 'The API key was refused', 2],
    ['a model that does not exist', {}, () => fail(404), 'no such model', 2],
    ['a spend cap', {}, () => fail(429, { code: 'contract_spend_limit_reached' }), 'reached its spend cap', 2],
  ])('escalates at once on %s, and says so', async (_name, env, respond, words, requests) => {
    const rig = await openWithModel(respond, env);
    await rig.begin();
    await rig.until('i', { rounds: [{ exchanges: 1 }], escalations: [{ reason: expect.stringContaining(words) }] });
    expect(rig.model.requests).toHaveLength(requests);
  });

  it('waits as long as the API asks before it tries again', async () => {
    const rig = await openWithModel(inTurn(fail(429, { headers: { 'retry-after': '2' } })));
    await rig.begin();
    await rig.until('i', { status: 'closed' });
    const [first, second] = await rig.attemptsOf('budget');
    expect(Date.parse(second.at) - Date.parse(first.at)).toBeGreaterThanOrEqual(2_000);
  });

  it.each(['roundTokens', 'incidentTokens'])('counts refused replies against %s', async (limit) => {
    const rig = await openWithModel(refuse);
    await rig.begin({ agents: { health: { kind: 'rules' } }, limits: { [limit]: 1_000 } });
    await rig.until('i', { rounds: [{ exchanges: 1 }], escalations: [{ cause: 'budget' }] });
  });

  it('starts no call past the budget of a round, however many agents speak at once', async () => {
    const rig = await openWithModel(undefined, { MUSTER_MODEL_CONCURRENCY: '3' });
    const parties = Array.from({ length: 16 }, (_, n) => ({ ...CLINIC.parties[n % 2], id: `party-${n}` }));
    await rig.begin({ parties, limits: { roundTokens: 1_000 } });
    await rig.until('i', { rounds: [{ exchanges: 1 }], escalations: [{ cause: 'budget' }] });

    // One call costs more than the whole budget, so only those that began before the first had ended may be made.
    expect(inputOf(rig.model.requests[0].usage)).toBeGreaterThan(1_000);
    expect(rig.model.requests.length).toBeLessThanOrEqual(3);
  });

  it("leaves the wait for a free call out of a turn's time", async () => {
    const rig = await openWithModel(undefined, { MUSTER_MODEL_CONCURRENCY: '1' });
    rig.model.script.push(hang);
    await rig.start('other', { ...CLINIC, agents: { budget: { kind: 'claude' } } });
    await eventually(() => expect(rig.model.requests).toHaveLength(1));
    await rig.begin({ limits: { turnTimeoutMs: 3_000 } });
    await rig.until('i', { rounds: [{}] });
    await new Promise((resolve) => setTimeout(resolve, 4_000));
    expect(rig.model.requests).toHaveLength(1);

    await reportEvidence(rig.muster, 'other', budgetNeeds('e', 40), 'operator');
    await rig.until('i', { status: 'closed' });
    expect(await rig.entries('i', 'turn.failed')).toEqual([]);
  });

  it('keeps history and prompts small in the longest round, with long replies', async () => {
    const lecture = (body) => {
      if (body.messages.length === 1 && section(body, 'inbox').length === 0)
        return callTools(['get_local_observations', {}]);
      return say({ messages: Array(8).fill(speech('REQUEST_EVIDENCE', { text: 'Why? '.repeat(400) })) });
    };
    const rig = await openWithModel();
    rig.model.respond = lecture;
    await rig.begin({ limits: { exchanges: LIMITS.exchangesPerRound, roundTokens: 4_000_000 } });
    await rig.until('i', { rounds: [{ outcome: 'escalated', exchanges: LIMITS.exchangesPerRound }] });

    const said = billed(rig.model).outputTokens * BYTES_PER_TOKEN;
    const { historySize } = await historyOf(rig).describe();
    expect(said).toBeGreaterThan(1_300_000);
    expect(historySize).toBeLessThan(400_000);
    expect(Math.max(...rig.model.requests.map(({ raw }) => raw.length))).toBeLessThan(24_000);
  });
});
