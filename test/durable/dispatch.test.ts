import { expect, it } from 'vitest';
import { readHistory } from '../../features/history/read.ts';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { attack, call, field, play } from '../domains/dispatch/field.ts';
import { incidentHistories } from '../harness/history.ts';
import { modelServer } from '../harness/model-server.ts';
import { eventually, openMuster } from '../harness/muster.ts';

it('takes attacks and calls live, as evidence', async () => {
  const rig = await openMuster();
  await rig.start('i', field([]), { keepOpen: true });
  for (const { evidence } of [attack('false-eta', 'A2'), attack('forged-message', 'E1'), call('a', 0, [1400, 1000])])
    await reportEvidence(rig.muster, 'i', evidence, 'operator');
  await eventually(async () => {
    const bumps = (await rig.entries('i', 'state.bumped')).map(({ data }) => data.evidence);
    expect(bumps).toMatchObject([{ kind: 'call' }, { kind: 'trust-lost', unit: 'A2', proof: 'physics' }]);
  });
  await controlIncident(rig.muster, 'i', { id: 'end', control: 'close', by: 'operator' });

  await rig.until('i', { status: 'closed', outcome: { served: 1, hacksDetected: 1, honestPenalised: 0 } });
  expect((await rig.entries('i', 'message.dropped'))[0].data).toMatchObject({ agent: 'E1', reason: 'forged' });
  await rig.expectValid('i');
});

it('lets Claude agents bid and vote, and catches the one whose sensors lie', async () => {
  const model = await modelServer();
  const rig = await openMuster({ env: model.env });
  await rig.start('i', field([attack('false-eta', 'A2'), call('a', 0, [1400, 1000])]), { agents: 'claude' });

  const { usage } = await rig.until('i', { status: 'closed' });
  await rig.until('i', { outcome: { served: 1, hacksDetected: 1, honestPenalised: 0 } });
  expect(usage.modelCalls).toBe(model.requests.length);
  expect(await rig.entries('i', 'turn.failed', 'message.dropped')).toEqual([]);
  await rig.expectValid('i');
});

it('runs unattended on local activities, through a restart and rollovers, to the same outcome', async () => {
  const later = [1, 2, 3, 4].map((number) => call(`b${number}`, 900 * number, [3000, 500]));
  const script = [attack('scene-handled', 'A1'), call('a', 0, [500, 0]), ...later];
  const changes = { limits: { unattended: true, historyEvents: 30 } };
  const rig = await openMuster();
  await rig.start('i', field(script, changes));
  await eventually(async () => expect(await rig.entries('i', 'message')).not.toEqual([]));
  await rig.restartWorker();

  await rig.until('i', { status: 'closed', outcome: (await play(script, changes)).situation.outcome });
  expect(await rig.entries('i', 'turn.failed', 'escalation.raised')).toEqual([]);
  await rig.expectValid('i');
  expect((await incidentHistories(rig.muster, 'i')).length).toBeGreaterThan(2);
  expect(JSON.stringify(await readHistory(rig.muster, 'i', { limit: 200 }))).toContain(
    'Finished moving simulated time on, as a local activity.',
  );
});
