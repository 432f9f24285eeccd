import { expect, it } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { modelServer, say } from '../harness/model-server.ts';
import { section, speech } from '../harness/sensible-model.ts';
import { openServer } from '../harness/server.ts';

it("a user's domain has news, reports, tasks, advisories, a picture, memory and a scoreboard", async () => {
  const api = await openServer({ env: { MUSTER_CONFIG: packagePath('test', 'fixtures', 'pumps.config.mjs') } });
  const scenario = { domain: 'pumps', name: 'Pumps', rooms: ['attic', 'cellar'] };
  await api.start('i', scenario, { status: 'agreed', stateVersion: 2 }, { keepOpen: true });

  expect((await api.post('/incidents/i/reports', { id: 'r', text: 'A leak in the cellar' })).status).toBe(202);
  await api.until('/incidents/i/state', { status: 'agreed', stateVersion: 3 });
  const done = { id: 't', kind: 'task-status', task: 'cellar', status: 'done' };
  expect((await api.post('/incidents/i/evidence', done)).status).toBe(202);
  await api.until('/incidents/i/state', {
    reports: [{ title: 'Leak · attic' }, { title: 'Leak · cellar' }],
    tasks: [
      { id: 'attic', status: 'pending' },
      { id: 'cellar', status: 'done' },
    ],
    picture: { puddles: 2 },
    audiences: ['tenants'],
  });
  await api.until('/incidents/i/advisories/tenants-v3', { revisions: [{ text: 'Leaks\n\nWet rooms: 2.' }] });
  expect(await api.read('/incidents/i/scoreboard')).toMatchObject({ fleet: { pumped: 2 }, dispatcher: { pumped: 0 } });
  expect((await api.read('/memory?q=cellar&kind=report')).memories).toContainEqual(
    expect.objectContaining({ topic: 'evidence:leak', recallable: true }),
  );
  expect((await api.read('/incidents/i/entries?type=message.dropped')).entries).toHaveLength(3);
  expect(await api.read('/incidents/i/verification')).toMatchObject({ valid: true, forecasts: 'reproduced' });
});

it("a model reads a user's domain in its own words", async () => {
  const pumpAll = say({
    messages: [speech('PROPOSE', { plan: '{"rooms":["attic"]}' }), speech('ACCEPT', { plan: 'LAST' })],
  });
  const model = await modelServer((body) => (section(body, 'you').length > 0 ? pumpAll : undefined), 'openai');
  const MUSTER_CONFIG = packagePath('test', 'fixtures', 'pumps.config.mjs');
  const api = await openServer({ env: { MUSTER_CONFIG, MUSTER_MODEL_TOOLS: 'true', ...model.env } });
  const scenario = { domain: 'pumps', name: 'Pumps', rooms: ['attic'], agents: { crew: { kind: 'openai' } } };
  await api.start('i', scenario, { status: 'agreed', stateVersion: 2 }, { keepOpen: true });
  const worlds = model.requests.map(({ body }) => section(body, 'world'));
  expect(worlds).toContainEqual(['Wet rooms: attic.', 'A plan lists the rooms to pump.']);
});
