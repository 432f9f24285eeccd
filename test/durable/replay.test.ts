import { Worker } from '@temporalio/worker';
import { expect, it } from 'vitest';
import { decide } from '../../service/incidents/decide.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow, incidentWorkflowId } from '../../service/process/muster.ts';
import { WORKFLOW_BUNDLE_PATH } from '../../temporal/bundle.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { incidentHistories } from '../harness/history.ts';
import { openMuster } from '../harness/muster.ts';
import { budgetNeeds, DEADLOCK } from '../harness/scenarios.ts';

it('replays the histories of an incident and its rounds with the production bundle and plugin', async () => {
  const rig = await openMuster();
  const script = [{ after: { round: 1, exchange: 1 }, evidence: budgetNeeds('scripted', 96) }];
  await rig.start('i', { ...DEADLOCK, script, limits: { historyEvents: 60 } });
  await rig.until('i', { status: 'awaiting-human' });
  await reportEvidence(rig.muster, 'i', budgetNeeds('reported', 97), 'operator');
  await rig.until('i', { escalations: [{ id: 'escalation-2' }] });
  await decide(rig.muster, 'i', {
    id: 'd',
    escalationId: 'escalation-2',
    stateVersion: 3,
    choice: 'hold',
    reason: 'Wait.',
    by: 'operator',
  });
  await incidentWorkflow(rig.muster, 'i').result();

  const workflowId = incidentWorkflowId(rig.muster, 'i');
  const histories = (await incidentHistories(rig.muster, 'i')).map((history) => ({ workflowId, history }));
  const rounds = [1, 2, 3].map((round) => roundWorkflowId(workflowId, round));
  for (const id of rounds) {
    histories.push({ workflowId: id, history: await rig.muster.client.workflow.getHandle(id).fetchHistory() });
  }
  const errors = [];
  const options = {
    workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH },
    plugins: [rig.muster.plugin],
    dataConverter: rig.muster.sealer.dataConverter,
  };
  for await (const { error } of Worker.runReplayHistories(options, histories)) errors.push(error);
  expect(errors).toEqual(histories.map(() => undefined));
});
