import { expect, test } from 'vitest';
import { defaultFolder } from '../../features/evaluation/judge/local/model.ts';
import { lackedFiles } from '../../features/evaluation/judge/local/model-files.ts';
import { BARGE } from '../domains/ship/barge.ts';
import { eventually } from '../harness/muster.ts';
import { openServer } from '../harness/server.ts';

const WITH_MODEL = { HF_HUB_OFFLINE: '', MUSTER_JUDGE_FOLDER: defaultFolder(process.env), MUSTER_JUDGE: 'rules' };
const lacksModel = lackedFiles(WITH_MODEL.MUSTER_JUDGE_FOLDER).length > 0 && !process.env.CI;

test.skipIf(lacksModel)('the local model reads what the rules cannot, and a retry needs no model', async () => {
  const api = await openServer({ env: WITH_MODEL });
  await api.start('i', BARGE, {}, { keepOpen: true });
  const hear = async (text) => (await api.post('/incidents/i/conversation', { id: 'c', text })).body;
  const text = "It's wet in the engine room and getting deeper";
  // The first conversation fetches the model if need be, and goes on without it.
  await eventually(async () => expect((await hear(text)).readBy).toBe('local'));
  expect((await hear(text)).say).toBe('Flooding, Engine room. Is anyone hurt?');
  expect((await hear('My ears are burning, they are talking about me in the engine room')).draft.awaits).toBe(
    'present',
  );
  expect((await hear('Put it on ice for a minute')).draft.request).toEqual({ kind: 'pause' });

  expect((await api.post('/incidents/i/reports', { id: 'r', text })).status).toBe(202);
  const plain = await openServer({ env: { ...api.env, MUSTER_DISPATCHER: 'rules' } });
  expect((await plain.post('/incidents/i/reports', { id: 'r', text })).status).toBe(202);
  expect((await plain.post('/incidents/i/reports', { id: 'new', text })).status).toBe(422);
});
