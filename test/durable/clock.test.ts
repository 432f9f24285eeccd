import { expect, it } from 'vitest';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { eventually } from '../harness/muster.ts';
import { openServer } from '../harness/server.ts';

it('runs, stops and moves a clock through the API, and goes on after a lost workflow', async () => {
  const api = await openServer();
  const path = '/incidents/fire';
  const write = async (action, body) => (await api.post(`${path}/${action}`, body)).status;
  await api.start('fire', 'wildfire/normal', { status: 'agreed', speed: 0, timeSeconds: 0 }, { speed: 0 });
  expect((await api.post('/incidents', { id: 'fire', scenario: 'wildfire/normal', speed: 2 })).status).toBe(409);

  expect([await write('advance', { id: 'a', seconds: 90 }), await write('advance', { id: 'a', seconds: 90 })]).toEqual([
    202, 202,
  ]);
  expect(await write('advance', { id: 'a', seconds: 91 })).toBe(409);
  await api.until(path, { timeSeconds: 90 });
  for (const speed of [-1, 0.001, 1e7, '5']) expect(await write('clock', { id: 'bad', speed })).toBe(422);
  expect(await write('advance', { id: 'bad', seconds: 0 })).toBe(422);
  expect((await (await api.as('viewer')).post(`${path}/clock`, { id: 'v', speed: 1 })).status).toBe(403);

  const passes = (seconds) =>
    eventually(async () => expect((await api.read(path)).timeSeconds).toBeGreaterThan(seconds));
  expect(await write('clock', { id: 'run', speed: 60 })).toBe(202);
  await passes(200);
  await api.temporal.use((muster) => incidentWorkflow(muster, 'fire').terminate());
  await passes((await api.read(path)).timeSeconds + 60);

  expect(await write('clock', { id: 'rush', speed: 1e6 })).toBe(202);
  await api.until(path, { status: 'closed', timeSeconds: 7_200 });
  const { entries } = await api.read(`${path}/entries?type=time.advanced`);
  const moves = entries.map(({ data }) => data.toSeconds);
  expect(moves.slice(0, -1)).toEqual(moves.slice(0, -1).map((_seconds, index) => 90 + 60 * index));
  expect(await api.read(`${path}/verification`)).toMatchObject({ valid: true, forecasts: 'reproduced' });
  expect(await write('clock', { id: 'late', speed: 1 })).toBe(409);
});
