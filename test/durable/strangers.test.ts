import { Client, Connection } from '@temporalio/client';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { heldAgent, oddOneOut } from '../harness/agents.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';

/** Another user of this machine, who can reach the tests' Temporal server and not the store. */
function stranger() {
  const client = new Client({ connection: Connection.lazy({ address: inject('temporalAddress') }) });
  onTestFinished(() => client.connection.close());
  return client;
}

const textOf = (history) =>
  JSON.stringify(history, (_key, value) => value).replace(/"data":"([\w+/=]+)"/g, (_whole, data) => atob(data));

describe("somebody with Temporal's port and not the store", () => {
  it('reads nothing of an agent in a history, not even from an error', async () => {
    const leaky = oddOneOut('budget', async () => {
      throw new Error('My threshold is marked-secret.');
    });
    const rig = await openMuster({ agents: { rules: leaky } });
    await rig.start('i', { ...CLINIC, limits: { stepAttempts: 1 } });
    await rig.until('i', { escalations: [{ reason: expect.stringContaining('marked-secret') }] });

    const workflowId = incidentWorkflowId(rig.muster, 'i');
    for (const id of [workflowId, roundWorkflowId(workflowId, 1)]) {
      const history = await stranger().workflow.getHandle(id).fetchHistory();
      expect(textOf(history)).not.toMatch(/marked-secret|budget/);
      expect(textOf(rig.muster.sealer.openAll(history))).toContain('marked-secret');
    }
  });

  it('writes nothing with a workflow, a signal, an update or a result of their own making', async () => {
    const agent = heldAgent(({ round }) => round === 1);
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', { ...CLINIC, script: [{ atSeconds: 60, evidence: budgetNeeds('scripted', 44) }] });
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    const client = stranger();
    const workflowId = incidentWorkflowId(rig.muster, 'i');
    const [incident, round] = [workflowId, roundWorkflowId(workflowId, 1)].map((id) => client.workflow.getHandle(id));
    const before = await rig.entries('i');

    const { writer } = await rig.muster.store.records.requireTip('i');
    const [started] = rig.muster.sealer.openAll(await incident.fetchHistory()).events;
    const state = JSON.parse(
      Buffer.from(started.workflowExecutionStartedEventAttributes.input.payloads[0].data).toString(),
    );
    const outbox = [{ type: 'round.ended', stateVersion: 1, round: 1, data: { outcome: 'escalated' } }];
    const forged = {
      args: [{ ...state, writer, outbox, counters: { ...state.counters, batches: 9 } }],
      workflowId: `${workflowId}-forged`,
      taskQueue: rig.muster.taskQueue,
    };
    await expect(client.workflow.execute('incident', forged)).rejects.toThrow();
    await incident.signal('evidence', 'scripted');
    await round.signal('order', 'void');
    await expect(incident.executeUpdate('decide', { args: [{ id: 'd' }] })).rejects.toThrow();
    // Once it has answered, the round has seen the signal.
    await rig.muster.client.workflow.getHandle(round.workflowId).query('__stack_trace');
    expect(await rig.entries('i')).toEqual(before);

    const [{ activityId }] = (await round.describe()).raw.pendingActivities;
    await client.activity.complete(
      { workflowId: round.workflowId, activityId },
      { result: { outcome: 'failed', failure: { reason: 'x', detail: 'x' } } },
    );
    await rig.until('i', { status: 'closed' });
    expect(await rig.entries('i', 'turn.failed', 'escalation.raised')).toEqual([]);
    await rig.expectValid('i');
  });

  it("cannot stop an incident by taking its workflows' ids", async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await rig.until('i', { status: 'agreed' });
    const workflowId = incidentWorkflowId(rig.muster, 'i');
    for (const id of [workflowId, roundWorkflowId(workflowId, 2)]) {
      await stranger().workflow.start('incident', {
        workflowId: id,
        taskQueue: 'nobody',
        workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      });
    }
    await reportEvidence(rig.muster, 'i', budgetNeeds('e', 40), 'operator');

    await rig.until('i', { status: 'agreed', stateVersion: 2, rounds: [{}, { outcome: 'committed' }] });
  });
});
