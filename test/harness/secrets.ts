import { expect } from 'vitest';
import { HAMLET } from './hamlet.ts';
import { criteriaOf, judgeBy } from './judge.ts';
import { modelServer, say } from './model-server.ts';
import { eventually } from './muster.ts';
import { speakerOf } from './sensible-model.ts';
import { openServer } from './server.ts';

export const MARKS = {
  observation: '7919',
  'reported observation': '6007',
  score: '831457',
  threshold: '640213',
  'changed threshold': '640877',
  "model's reply": 'quokka-reply',
  "other application's prompt": 'quokka-prompt',
};

const TABLE = {
  domain: 'table',
  name: 'Private table',
  limits: { exchanges: 3 },
  issues: [{ id: 'site', options: ['north', 'south'] }],
  parties: [
    { id: 'health', private: true, threshold: Number(MARKS.threshold), scores: { site: [Number(MARKS.score), 10] } },
    { id: 'budget', private: true, threshold: 5, scores: { site: [20, 50] } },
  ],
  script: [
    {
      atSeconds: 0,
      evidence: {
        id: 'needs',
        kind: 'threshold-changed',
        party: 'health',
        threshold: Number(MARKS['changed threshold']),
      },
    },
  ],
};

const SPAN = {
  ...{ traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), name: 'chat' },
  ...{ startTimeUnixNano: `${Date.now()}000000`, endTimeUnixNano: `${Date.now() + 5}000000` },
  attributes: Object.entries({
    'openinference.span.kind': 'LLM',
    'input.value': MARKS["other application's prompt"],
    'output.value': 'Fine.',
  }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
};

/**
 * A server with marked secrets in every kind of place: `table`, whose models are judged; `broken`, in which a model keeps
 * failing; `fire` and its fork `what-if`; and another application's span.
 */
export async function serverWithSecrets(env = {}) {
  let isBroken = false;
  const model = await modelServer((body) => {
    if (criteriaOf(body)) return judgeBy({}, body);
    return isBroken && speakerOf(body) === 'health'
      ? say({ text: MARKS["model's reply"], moves: [MARKS["model's reply"]] })
      : undefined;
  });
  const api = await openServer({ env: { ...model.env, MUSTER_JUDGE: 'claude', ...env } });
  await api.start('table', TABLE, { status: 'closed' }, { agents: 'claude' });
  isBroken = true;
  await api.start('broken', TABLE, { status: 'awaiting-human' }, { agents: 'claude' });

  await api.start('fire', HAMLET, { status: 'agreed' }, { keepOpen: true });
  const fact = { kind: 'shelter-limit', shelter: 'hall', places: Number(MARKS['reported observation']) };
  await api.post('/incidents/fire/evidence', { id: 'told', kind: 'observation', agent: 'logistics', fact });
  await api.until('/incidents/fire', { status: 'agreed', stateVersion: 2 });
  await api.post('/incidents/fire/forks', { id: 'what-if', at: 1 });
  await api.until('/incidents/what-if', { status: 'closed' });

  const resource = { attributes: [{ key: 'service.name', value: { stringValue: 'other' } }] };
  const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: [SPAN] }] }] });
  const sent = await api.request('/../../v1/traces', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body,
  });
  expect(sent.status).toBe(200);
  const { scores } = await eventually(async () => {
    const page = await api.read('/evaluation/scores?source=incidents&incident=table&verdict=pass');
    expect(page.scores).not.toEqual([]);
    return page;
  });
  const prompt = model.requests[0].body.system
    .map(({ text }) => text)
    .join('')
    .match(/[A-Za-z ]{40}/)[0];
  return { api, outputId: scores[0].outputId, otherTraceId: SPAN.traceId, prompt };
}
