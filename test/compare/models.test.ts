import { expect, test } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { compareScenario } from '../../features/compare/compare.ts';
import { readSettings } from '../../features/index.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { fail, hang, inTurn, modelServer, say } from '../harness/model-server.ts';
import { CLINIC, loaded } from '../harness/scenarios.ts';

const SOON = { headers: { 'retry-after-ms': '10' } };

/** A table with just enough to be compared: whether there is a deal. */
const domain = {
  ...table,
  outcome: ({ deal }) => ({ undecided: Number(!deal) }),
  comparison: { figures: [{ id: 'undecided', label: 'Undecided', better: 'lower' }], baselines: [] },
};

async function musterWith(model, changes = {}) {
  const agents = await modelAgentsFor(readSettings(model.env));
  const subject = loaded({ ...CLINIC, agents: { health: { kind: 'rules' } }, ...changes }, domain);
  return (await compareScenario(subject, 1, { kind: 'claude', agents })).contenders[0].runs[0];
}

test("a busy model is tried again, every call is counted, and the scenario's model is used", async () => {
  const model = await modelServer(inTurn(fail(529, SOON)));
  const run = await musterWith(model, { agents: { health: { kind: 'rules' }, budget: { model: 'claude-opus-5-6' } } });
  const billed = (...fields) =>
    model.requests.reduce((sum, { usage }) => fields.reduce((more, field) => more + (usage?.[field] ?? 0), sum), 0);
  expect(model.requests[0]).toMatchObject({ status: 529, body: { model: 'claude-opus-5-6' } });
  expect(run).toMatchObject({
    undecided: 0,
    turnsFailed: 0,
    modelCalls: model.requests.length,
    inputTokens: billed('input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'),
    outputTokens: billed('output_tokens'),
  });
});

test('a model that goes down fails its turns, and the escalation orders nothing', async () => {
  const model = await modelServer(() => fail(500, SOON));
  model.script.push(say({ messages: [] }));
  const run = await musterWith(model, { limits: { stepAttempts: 3 } });
  expect(run).toMatchObject({ undecided: 1, turnsFailed: 2, escalations: 1, modelCalls: 7 });
});

test('a model that refuses every call stops the comparison', async () => {
  const model = await modelServer(() => fail(400, { message: 'Too long.' }));
  await expect(musterWith(model)).rejects.toThrow(/every model call was refused.*Too long/);
});

test('a model that never answers runs out of time', async () => {
  const run = await musterWith(await modelServer(hang), { limits: { turnTimeoutMs: 50 } });
  expect(run).toMatchObject({ undecided: 1, turnsFailed: 2, escalations: 1 });
});

test('a refused key stops the comparison, and is not scored as a loss', async () => {
  const model = await modelServer(() => fail(401));
  await expect(musterWith(model)).rejects.toThrow('The comparison stopped, because budget cannot take a turn');
  expect(model.requests).toHaveLength(1);
});
