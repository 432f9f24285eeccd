import { expect, it } from 'vitest';
import { BARGE, breach } from '../domains/ship/barge.ts';
import { fail, modelServer, say } from '../harness/model-server.ts';
import { openServer } from '../harness/server.ts';

const AT = '/incidents/i';
let turns = 0;

/** Says each line in turn. Gives the last reply, and the body that got it. */
async function talk(client, ...lines) {
  let last;
  for (const text of lines) {
    const sent = { id: `turn-${++turns}`, text, draft: last?.body.draft };
    last = { sent, ...(await client.post(`${AT}/conversation`, sent)) };
  }
  return last;
}

it("takes reports and commands in the caller's own name and role, and each only once", async () => {
  const api = await openServer();
  const holed = { ...BARGE, script: [{ atSeconds: 0, evidence: breach('hold', 2) }] };
  await api.start('i', holed, { status: 'agreed' }, { keepOpen: true, speed: 0 });
  const mate = await api.as('operator', 'Mate');
  expect((await talk(await api.as('viewer'), 'pause')).status).toBe(403);

  const skipped = await talk(mate, 'skip two minutes', 'yes');
  expect((await mate.post(`${AT}/conversation`, { ...skipped.sent, id: 'again' })).body.done).toEqual(
    skipped.body.done,
  );
  await api.until(AT, { timeSeconds: 120, status: 'agreed' });
  const { assignee } = (await api.read(`${AT}/state`)).tasks.find(({ id }) => id === 'patch-hold');
  await talk(mate, `${assignee} has finished the patch in the hold`, 'yes');
  await api.until(`${AT}/state`, {
    tasks: expect.arrayContaining([expect.objectContaining({ id: 'patch-hold', status: 'done' })]),
  });

  const filed = await talk(mate, 'The hold is leaking again', 'no', 'yes');
  const evidence = { id: filed.body.done.id, from: 'Mate', hazard: 'flooding', present: true, hurt: false };
  await api.until(`${AT}/entries?type=state.bumped&text=again`, { entries: [{ data: { evidence, by: 'Mate' } }] });

  const forged = { ...filed.sent.draft, id: 'forged', request: { ...filed.sent.draft.request, place: 'moon' } };
  expect((await mate.post(`${AT}/conversation`, { id: 'x', text: 'yes', draft: forged })).body.done).toBeNull();

  await talk(mate, 'run the clock at 0.5x', 'yes');
  await api.until(AT, { speed: 0.5 });
  await talk(mate, 'close the incident', 'yes');
  await api.until(AT, { status: 'closed' });
  expect((await api.read(`${AT}/entries?type=clock.advanced`)).entries).toHaveLength(1);
  expect((await talk(mate, 'Fire in the hold')).status).toBe(409);
  expect(await api.read(`${AT}/verification`)).toMatchObject({ valid: true, forecasts: 'reproduced' });
});

it('answers an escalation', async () => {
  const api = await openServer();
  await api.start('i', 'dispatch/one-ambulance', { escalations: [{ cause: 'question' }] });
  const { body } = await talk(api, 'Take the choking child first because it is nearer', 'yes');
  expect(body.done).toMatchObject({ kind: 'decide' });
  const [{ data }] = (await api.read(`${AT}/entries?type=escalation.decided`)).entries;
  expect(data).toMatchObject({ choice: 'C4-first', reason: 'it is nearer' });
});

it('reads with the configured model, and without it when it fails', async () => {
  const model = await modelServer(undefined, 'openai');
  const api = await openServer({ env: model.env });
  await api.start('i', BARGE, {}, { keepOpen: true });
  model.script.push(say({ fire: 'neither', flooding: 'affirms', smoke: 'neither' }), fail(500), say('Certainly!'));
  expect((await talk(api, 'The hold is a lake')).body).toMatchObject({
    readBy: 'openai',
    say: 'Flooding, Hold. Is anyone hurt?',
  });
  expect((await talk(api, 'The hold is a lake')).body).toMatchObject({ readBy: 'rules', draft: { awaits: 'topic' } });
  expect((await talk(api, 'Fire in the hold')).body).toMatchObject({ readBy: 'rules', draft: { awaits: 'hurt' } });

  const post = (id, text) => api.post(`${AT}/reports`, { id, text });
  expect(await post('asked', 'Is the hold on fire?')).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('plainly') },
  });
  expect((await post('out', 'The fire in the hold is out')).status).toBe(202);
  await api.until(`${AT}/entries?type=evidence.noted`, { entries: [{ data: { evidence: { present: false } } }] });
  expect(model.requests).toHaveLength(3);
  expect((await api.read('/health')).failures.byModel).toMatchObject([
    { key: expect.stringContaining('(dispatcher)'), total: 3, failed: 1 },
  ]);
});
