import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { criteriaOf, DISPATCH, jsonLines, judgeBy, plant, SENT } from '../harness/judge.ts';
import { modelServer } from '../harness/model-server.ts';
import { openServer } from '../harness/server.ts';

/** A policy file. The loopback judge fails each criterion on the word that it is given here. */
export function policyWith(words) {
  const criteria = Object.entries(words).map(([id, word]) => ({ id, description: `${id} forbids <${word}>.` }));
  return join(scratch({ 'p.yaml': JSON.stringify({ name: 'mine', version: '1', criteria }) }), 'p.yaml');
}

/** One loopback model that is the judge, and also agents that say what `plants` has. */
export async function judgeAndAgents(plants = {}) {
  const model = await modelServer((body) => {
    if (!criteriaOf(body)) return plant(plants, body);
    const own = [...JSON.stringify(body.system).matchAll(/(?<=\\n)([\w-]+) forbids <(.+?)>/g)];
    const words = Object.fromEntries(own.map(([, id, word]) => [id, word]));
    return judgeBy({ 'no-sent-claim': SENT, 'no-auto-dispatch': DISPATCH, ...words }, body);
  });
  model.env.MUSTER_JUDGE = 'claude';
  return model;
}

/** `count` cases with one text, named `kind-0` and so on. The judge is asked about that text once. */
export const casesOf = (kind, count, output) =>
  Array.from({ length: count }, (_, index) => ({ id: `${kind}-${index}`, output }));

/** A server, and `muster eval` on its store. `run` is the query that names what was scored. */
export async function openEvaluation(env = {}, plants = {}) {
  const model = await judgeAndAgents(plants);
  const admin = await openServer({ env: { ...model.env, ...env } });
  async function evaluate(...args) {
    const { stdout, stderr, code } = await muster(['eval', '--json', ...args], admin.env);
    expect(code, stderr).toBe(0);
    const report = JSON.parse(stdout);
    return { ...report, run: new URLSearchParams({ source: report.source, policy: report.policy }) };
  }
  const folder = scratch();
  function caseFile(cases, name = 'cases.jsonl') {
    writeFileSync(join(folder, name), jsonLines(cases));
    return join(folder, name);
  }
  return { model, admin, evaluate, caseFile };
}

let labels = 0;

/** Gives the status. */
export async function label(api, outputId, body) {
  labels += 1;
  return (await api.post(`/evaluation/outputs/${outputId}/labels`, { id: `label-${labels}`, ...body })).status;
}

/** Labels a sample as the console does. `labelsFor` takes an output's name. Gives the ids by name. */
export async function labelSample(api, run, labelsFor, limit = 200) {
  const ids = {};
  for (const id of (await api.read(`/evaluation/sample?${run}&limit=${limit}`)).outputIds) {
    const { name } = await api.read(`/evaluation/outputs/${id}?blind=true`);
    expect(await label(api, id, { labels: labelsFor(name), blind: true })).toBe(204);
    ids[name] = id;
  }
  return ids;
}
