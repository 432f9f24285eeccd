import { Context } from '@temporalio/activity';
import { describe, expect, it } from 'vitest';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { heldAgent } from '../harness/agents.ts';
import { incidentHistories } from '../harness/history.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { checkRecord } from '../simulation/checker.ts';

describe('no stale commit', () => {
  it('commits nothing when evidence comes after the round has returned, while its plan is at the gate', async () => {
    const rig = await openMuster();
    const { records } = rig.muster.store;
    const keep = records.keep.bind(records);
    let reported;
    records.keep = async (...args) => {
      if (Context.current().info.activityType === 'gatePlan') {
        reported ??= reportEvidence(rig.muster, 'i', budgetNeeds('e', 40), 'operator');
        await reported;
      }
      return keep(...args);
    };
    await rig.start('i', CLINIC);

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'voided' }, { outcome: 'committed' }] });
    expect(await rig.entries('i', 'plan.committed')).toMatchObject([{ stateVersion: 2 }]);
    expect(checkRecord(await rig.entries('i'), { evidence: ['e'], decisions: [] })).toEqual([]);
  });
});

describe('everything ends', () => {
  it('never lets a pause overtake the resume that was read with it', async () => {
    const agent = heldAgent();
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', CLINIC);
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await rig.stopWorker();
    for (const [id, control] of ['pause', 'resume', 'pause', 'resume'].entries()) {
      await controlIncident(rig.muster, 'i', { id: `c${id}`, control, by: 'operator' });
    }
    await rig.restartWorker();

    // Which of two signals in flight comes first is chance, so the history must show one at a time.
    const traffic = await eventually(async () => {
      const [{ events }] = await incidentHistories(rig.muster, 'i');
      const seen = events.flatMap((event) => {
        if (event.signalExternalWorkflowExecutionInitiatedEventAttributes) return 'sent';
        return event.externalWorkflowExecutionSignaledEventAttributes ? 'delivered' : [];
      });
      expect(seen).toHaveLength(8);
      return seen;
    });
    expect(traffic.join(' ')).toBe(Array(4).fill('sent delivered').join(' '));
    agent.release();
    await rig.until('i', { status: 'closed', paused: false, rounds: [{ outcome: 'committed' }] });
  });

  it('rolls over again and again while several senders never pause, and loses none of their evidence', async () => {
    const rig = await openMuster();
    await rig.start('i', { ...CLINIC, limits: { historyEvents: 60 } }, { keepOpen: true });
    await rig.until('i', { status: 'agreed' });
    const runs = new Set();
    const sent = [];
    const send = async () => {
      while (runs.size <= 3 && sent.length < 2_000) {
        const id = `e${sent.length}`;
        sent.push(id);
        await reportEvidence(rig.muster, 'i', budgetNeeds(id, 45), 'operator');
        runs.add((await incidentWorkflow(rig.muster, 'i').describe()).runId);
      }
    };
    await Promise.all([send(), send(), send()]);

    expect(runs.size).toBeGreaterThan(3);
    await eventually(async () => expect(await rig.entries('i', 'evidence.noted')).toHaveLength(sent.length));
    expect(checkRecord(await rig.entries('i'), { evidence: sent, decisions: [] })).toEqual([]);
    // How many signals a slow worker lets pile up is the machine's doing. What the workflow adds to them is its own.
    for (const { events } of await incidentHistories(rig.muster, 'i')) {
      expect(events.filter((event) => event.activityTaskScheduledEventAttributes).length).toBeLessThan(15);
    }
  });
});
