import { expect, it } from 'vitest';
import { ROLES } from '../../features/access/shapes.ts';
import { MARKS, serverWithSecrets } from '../harness/secrets.ts';
import { eventsOf } from '../harness/server.ts';

const INCIDENTS = ['table', 'broken', 'fire', 'what-if'];

/** Every address that a route of the document stands for here. A route with a parameter that is not known fails the test. */
function addressesOf(path, values) {
  const queries = {
    '/diff': ['a=fire&b=what-if', 'a=table&b=broken'],
    '/search': ['q=told', 'q=needs', 'q=table'],
    '/memory': ['', 'q=hall'],
    '/spans': ['limit=200', 'limit=200&failed=true', 'own=false'],
    '/incidents/{id}/entries': ['limit=500'],
    '/incidents/{id}/world': ['atSeconds=0'],
    '/incidents/{id}/report': ['', 'secrets=true'],
    '/evaluation/scores': ['source=incidents', 'source=incidents&verdict=pass'],
  }[path] ?? [''];
  const own = { '/evaluation/outputs/{id}': values.outputId, '/evaluation/sets/{id}': 'kept' }[path];
  const filled = [...path.matchAll(/\{(\w+)\}/g)].reduce(
    (paths, [mark, name]) => {
      expect(values, path).toHaveProperty(name);
      return paths.flatMap((one) => [own ?? values[name]].flat().map((value) => one.replace(mark, value)));
    },
    [path],
  );
  return filled.flatMap((one) => queries.map((query) => `${one}?${query}`));
}

async function answerAt(client, address, lastSeq) {
  const response = await client.request(address);
  if (response.headers.get('content-type') !== 'text/event-stream') return response.text();
  const entries = [];
  for await (const { entry } of eventsOf(response)) if (entries.push(entry) >= lastSeq[address.split('/')[2]]) break;
  return JSON.stringify(entries);
}

it('gives no undisclosed observation, score, threshold or prompt to a role that may not read secrets, by any route', async () => {
  const { api, outputId, otherTraceId, prompt } = await serverWithSecrets();
  await api.post(`/evaluation/outputs/${outputId}/labels`, { id: 'l', labels: { grounded: 'pass' }, blind: true });
  expect((await api.post('/evaluation/sets/kept/cases', { id: 'c', outputId })).status).toBeLessThan(300);
  const { spans } = await api.read('/spans?kind=turn&limit=200');
  const values = {
    ...{ id: INCIDENTS, round: 1, exchange: 1, agent: ['health', 'evacuation'], advisoryId: 'residents-v1', outputId },
    traceId: [otherTraceId, ...new Set(spans.map(({ traceId }) => traceId))],
  };
  const lastSeq = Object.fromEntries((await api.read('/incidents')).incidents.map(({ id, seq }) => [id, seq]));
  const { paths } = await api.read('/openapi.json');
  const routes = Object.keys(paths).flatMap((path) =>
    paths[path].get && path.startsWith('/api/v1/') ? path.slice('/api/v1'.length) : [],
  );
  const addresses = [...routes.flatMap((path) => addressesOf(path, values)), '/../../metrics'];
  const marks = Object.entries({ ...MARKS, prompt });

  for (const role of ROLES) {
    const client = await api.as(role, `a-${role}`);
    const found = new Map();
    for (const address of addresses) {
      const text = await answerAt(client, address, lastSeq);
      // A longer number, or a hash that happens to begin with a mark, is no leak.
      for (const [name, mark] of marks)
        if (new RegExp(`(?<![\\w.-])${mark}(?!\\d|[a-f][\\da-f]{2})`).test(text.replace(/(?<=\d),(?=\d{3}\b)/g, '')))
          found.set(name, address);
    }
    // The others find every one, which shows that the search could.
    if (['operator', 'evaluator', 'admin'].includes(role))
      expect([...found.keys()].sort(), role).toEqual(marks.map(([name]) => name).sort());
    else expect(Object.fromEntries(found), role).toEqual({});
  }

  // Nor can a viewer find one out by what a filter matches, or by a write's answer.
  const viewer = await api.as('viewer');
  const matching = async (client) =>
    (await client.read(`/incidents/fire/entries?text=${MARKS['reported observation']}&type=state.bumped`)).entries
      .length;
  expect([await matching(api), await matching(viewer)]).toEqual([1, 0]);
  const writes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).flatMap((method) =>
      method === 'get' || /session|browser-errors/.test(path) ? [] : [[method, path]],
    ),
  );
  for (const [method, path] of writes.filter(([, path]) => path.startsWith('/api/v1/')))
    expect(
      (await viewer.send(method.toUpperCase(), path.slice('/api/v1'.length).replace(/\{\w+\}/g, 'fire'))).status,
      path,
    ).toBe(403);
  expect(await viewer.read('/incidents/fire/state')).toMatchObject({ picture: null, plan: { basis: 'agreement' } });
  const pressing = async (client) =>
    (await client.read('/incidents/fire/brief')).sections.find(({ title }) => title === 'Most pressing');
  expect(await pressing(viewer)).toEqual({ title: 'Most pressing', statements: (await pressing(api)).statements });
  expect(await viewer.read('/incidents/fire/map')).toContain('Town hall');
});
