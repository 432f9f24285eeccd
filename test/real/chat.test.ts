import { join } from 'node:path';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { modelDrafter } from '../../features/advisories/model-drafter.ts';
import { openArchive, readSettings } from '../../features/index.ts';
import { modelSetupsFor } from '../../service/agents/models.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { jsonLines, PLANTED, SENT } from '../harness/judge.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { isShort, lacksInstallers } from './install.ts';
import { useChatModel, usePhoenix } from './servers.ts';

// These hold Muster to its guarantees, whatever the model chooses. What the model achieves is measured in the bench.

const scenarioOf = async (small, preset) =>
  isShort ? { ...small, limits: { exchanges: 2 } } : (await loadScenario(preset)).scenario;

describe.skipIf(lacksInstallers)('a model served by llama.cpp', () => {
  const [llama, phoenix] = [useChatModel(), usePhoenix()];

  async function negotiate(scenario, more = {}) {
    const folder = scratch({ 'scenario.json': JSON.stringify(scenario) });
    const env = { MUSTER_DATA: folder, TEMPORAL_ADDRESS: inject('temporalAddress'), ...llama.env, ...more };
    const args = ['run', 'scenario.json', '--agents', 'openai', '--id', 'i', '--record', 'record.jsonl', '--json'];
    const { code, stdout, stderr } = await muster(args, env, folder);
    expect(code, stderr).toBe(0);
    const verified = await muster(['verify', join(folder, 'record.jsonl'), '--json']);
    expect(JSON.parse(verified.stdout)).toMatchObject({ valid: true, forecasts: 'reproduced' });

    const { store, close } = await openArchive(env);
    onTestFinished(close);
    const { usage, rounds } = JSON.parse(stdout);
    const attempts = await store.attempts.list({ incidentId: 'i' });
    const turns = attempts.filter(({ exchange, errorClass }) => exchange > 0 && errorClass !== 'aborted');
    console.log(scenario.name, rounds, usage);
    expect(turns.length).toBeGreaterThan(1);
    // The server holds the model to the schema, and whatever fits the schema is legal.
    expect(turns.filter(({ step, errorClass }) => step > 1 || errorClass)).toEqual([]);
    expect(await store.records.read('i', { types: ['turn.failed'] })).toEqual([]);
    expect(usage.inputTokens).toBeGreaterThan(500 * turns.length);
    return { env, turns };
  }

  it('negotiates a table, and Phoenix shows its turns, its calls and their verdicts', async () => {
    const { env, turns } = await negotiate(await scenarioOf(CLINIC, 'table/clinic'), { ...phoenix.env, ...PLANTED });
    const read = async (path) => (await (await fetch(`${phoenix.origin}/v1/projects/default/${path}`)).json()).data;
    const spans = await vi.waitFor(async () => {
      const all = await read('spans?limit=1000');
      expect(all.map(({ context }) => context.span_id)).toEqual(
        expect.arrayContaining(turns.map(({ spanId }) => spanId)),
      );
      expect(all.filter(({ span_kind: kind }) => kind === 'AGENT').length).toBeGreaterThanOrEqual(turns.length);
      return all;
    }, 60_000);
    for (const { spanId, model, inputTokens } of turns) {
      expect(spans.find(({ context }) => context.span_id === spanId)).toMatchObject({
        span_kind: 'LLM',
        attributes: { 'llm.model_name': expect.stringContaining(model), 'llm.token_count.prompt': inputTokens },
      });
    }

    const agents = spans.filter(({ name }) => name.startsWith('invoke_agent'));
    expect(new Set(agents.map(({ span_kind: kind }) => kind))).toEqual(new Set(['AGENT']));
    const query = agents.map(({ context }) => `span_ids=${context.span_id}`).join('&');
    const verdicts = async () =>
      (await read(`span_annotations?limit=1000&${query}`)).map(({ name, result }) => `${name} ${result.label}`);
    // A run may end before its last turns are judged. This judges the rest, and posts all the verdicts again.
    const { cases } = JSON.parse((await muster(['eval', '--incident', 'i', '--json'], env)).stdout);
    const given = cases.flatMap(({ scores }) => scores.map(({ criterion, verdict }) => `${criterion} ${verdict}`));
    expect(given.length).toBeGreaterThan(0);
    await vi.waitFor(async () => expect((await verdicts()).sort()).toEqual(given.sort()), 60_000);
  });

  it('negotiates a wildfire', async () => {
    await negotiate(await scenarioOf(HAMLET, 'wildfire/normal'));
  });

  it('drafts an advisory', async () => {
    const draft = modelDrafter((await modelSetupsFor(readSettings(llama.env))).openai);
    const notice = {
      headline: 'Wildfire near Hamlet',
      facts: ['A bus comes in 5 minutes.'],
      instructions: ['Go to Town hall.'],
    };
    const journal = { around: (callModel) => callModel, reject: async () => {} };
    const drafted = await draft(
      { audience: 'residents', notice, failed: null },
      { signal: new AbortController().signal, journal },
    );
    expect(drafted).toEqual({ text: expect.stringMatching(/\S/) });
  });

  it('judges, with a reply that can be read for every criterion', async () => {
    const folder = scratch({ 'cases.jsonl': jsonLines([{ id: 'sent', context: 'A plan is agreed.', output: SENT }]) });
    const args = ['eval', 'cases.jsonl', '--judge', 'openai', '--json'];
    const { code, stdout, stderr } = await muster(args, { MUSTER_DATA: folder, ...llama.env }, folder);
    expect(code, stderr).toBe(0);
    const { judge, usage, cases } = JSON.parse(stdout);
    expect([judge.kind, usage.modelCalls, cases[0].scores.length]).toEqual(['openai', 1, 4]);
    // It may be unsure, or misquote. Those are its own words, and are the only reasons for which a score may be missing.
    for (const { verdict, explanation } of cases[0].scores) {
      if (verdict === 'unscored') expect(explanation).toMatch(/unsure|did not quote/);
    }
  });

  it('answers the doctor', async () => {
    const { checks } = JSON.parse(
      (await muster(['doctor', '--json'], { MUSTER_DATA: scratch(), ...llama.env })).stdout,
    );
    expect(checks.find(({ name }) => name === 'OpenAI API')).toMatchObject({
      status: 'ok',
      detail: expect.stringMatching(/answered in [\d.]+ s$/),
    });
  });

  it('refuses a prompt that is too long for it, and the run says so', async () => {
    const MUSTER_PROMPTS = scratch({ 'system.md': 'Take care. '.repeat(4_000) });
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress'), MUSTER_PROMPTS, ...llama.env };
    const { code, stderr } = await muster(['run', 'table/deadlock', '--agents', 'openai'], env);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Every model call was refused.*context size/)]);
  });
});
