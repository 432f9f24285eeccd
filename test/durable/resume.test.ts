import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { decide } from '../../service/incidents/decide.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { heldAgent } from '../harness/agents.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';

const report = (rig, id, threshold) => reportEvidence(rig.muster, 'i', budgetNeeds(id, threshold), 'operator');
const applied = async (rig) => (await rig.entries('i', 'state.bumped')).map(({ data }) => data.evidence.id);

/** Takes the workflow back to the end of its latest task, once `meanwhile` has moved it on. */
async function resetAfter(rig, meanwhile) {
  const { client, cluster } = rig.muster;
  const workflow = incidentWorkflow(rig.muster, 'i');
  await eventually(async () => expect(await workflow.query('progress')).toMatchObject({ idle: true }));
  const { events } = await workflow.fetchHistory();
  await meanwhile();
  await client.workflowService.resetWorkflowExecution({
    namespace: cluster.namespace,
    workflowExecution: { workflowId: workflow.workflowId },
    workflowTaskFinishEventId: events.findLast((event) => event.workflowTaskCompletedEventAttributes).eventId,
    requestId: randomUUID(),
    // Signals and updates are not applied again, as they would not be after a restore.
    resetReapplyExcludeTypes: [1, 2],
  });
}

async function expectHoldToCloseIt(rig) {
  await decide(rig.muster, 'i', {
    id: 'd',
    escalationId: 'escalation-2',
    stateVersion: 2,
    choice: 'hold',
    reason: 'Wait.',
    by: 'ana',
  });
  await rig.until('i', { status: 'closed' });
  await rig.expectValid('i');
}

describe('an incident whose workflow', () => {
  it.each(['terminate', 'cancel'])('is told to %s in mid-round resumes by itself, and blames no agent', async (end) => {
    const agent = heldAgent(({ round, exchange }) => round === 1 && exchange === 2);
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', CLINIC);
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await incidentWorkflow(rig.muster, 'i')[end]();

    await rig.until('i', {
      status: 'closed',
      stateVersion: 1,
      rounds: [{ outcome: 'voided' }, { outcome: 'committed' }],
    });
    expect(await rig.entries('i', 'turn.failed', 'escalation.raised')).toEqual([]);
    await rig.expectValid('i');
  });

  it('is gone takes evidence and decisions all the same, even with no worker', async () => {
    const rig = await openMuster();
    await rig.start('i', DEADLOCK);
    await rig.until('i', { status: 'awaiting-human', waiting: null });
    await rig.stopWorker();
    await incidentWorkflow(rig.muster, 'i').terminate();
    await report(rig, 'e', 96);
    await rig.until('i', { stateVersion: 1, waiting: expect.stringContaining('waits for a worker') });
    await rig.restartWorker();
    await rig.until('i', { escalations: [{ id: 'escalation-2' }], waiting: null });

    await incidentWorkflow(rig.muster, 'i').terminate();
    await expectHoldToCloseIt(rig);
  });

  it('is reset has every acknowledged write in its record once', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await resetAfter(rig, async () => {
      await report(rig, 'first', 40);
      await rig.until('i', { status: 'agreed', stateVersion: 2 });
    });
    await report(rig, 'second', 41);

    await rig.until('i', { status: 'agreed', stateVersion: 3 });
    expect(await applied(rig)).toEqual(['first', 'second']);
    await rig.expectValid('i');
  });

  it('has lost a signal applies that evidence before the next', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await resetAfter(rig, async () => {
      await rig.stopWorker();
      await report(rig, 'first', 40);
    });
    await report(rig, 'second', 41);
    await rig.restartWorker();

    await rig.until('i', { status: 'agreed', stateVersion: 3 });
    expect(await applied(rig)).toEqual(['first', 'second']);
  });

  it('is reset to before an escalation still takes the decision on it', async () => {
    const rig = await openMuster();
    await rig.start('i', DEADLOCK);
    await resetAfter(rig, async () => {
      await report(rig, 'e', 96);
      await rig.until('i', { escalations: [{ id: 'escalation-2' }] });
    });
    await expectHoldToCloseIt(rig);
  });
});
