import { describe, expect, it } from 'vitest';
import { decide } from '../../service/incidents/decide.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { decideUpdate, progressQuery } from '../../workflows/messages.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, DEADLOCK } from '../harness/scenarios.ts';

const choose = (id, choice, more = {}) => ({
  id,
  escalationId: 'escalation-1',
  stateVersion: 1,
  choice,
  reason: 'Because.',
  by: 'operator',
  ...more,
});

async function escalated(scenario = DEADLOCK) {
  const rig = await openMuster();
  await rig.start('i', scenario, { keepOpen: true });
  await rig.until('i', { status: 'awaiting-human' });
  return rig;
}

describe('no commit without consent', () => {
  it('lets one of approve, approve and reject win', async () => {
    const rig = await escalated();
    const sent = [choose('a', 'plan-1'), choose('b', 'plan-1'), choose('c', 'hold')];
    const results = await Promise.allSettled(sent.map((decision) => decide(rig.muster, 'i', decision)));

    const winners = sent.filter((_decision, index) => results[index].status === 'fulfilled');
    expect(winners).toHaveLength(1);
    for (const { reason } of results.filter(({ status }) => status === 'rejected')) {
      expect(reason).toMatchObject({ kind: 'conflict', message: expect.stringContaining('not open') });
    }
    expect(await rig.entries('i', 'escalation.decided', 'plan.committed')).toMatchObject([
      { data: { decisionId: winners[0].id, by: 'operator', reason: 'Because.' } },
      { data: { basis: 'human', decisionId: winners[0].id } },
    ]);
    await rig.expectValid('i');
  });

  it('refuses a decision for an earlier escalation or state version, and says why', async () => {
    const rig = await escalated();
    await reportEvidence(rig.muster, 'i', budgetNeeds('e', 96), 'operator');
    await rig.until('i', { escalations: [{ id: 'escalation-2', stateVersion: 2 }] });

    await expect(decide(rig.muster, 'i', choose('old', 'hold'))).rejects.toThrow(
      /for state version 1, and the incident is at 2/,
    );
    await expect(decide(rig.muster, 'i', choose('mixed', 'hold', { escalationId: 'escalation-2' }))).rejects.toThrow(
      /state version 1/,
    );
    await expect(
      decide(rig.muster, 'i', choose('odd', 'x', { escalationId: 'escalation-2', stateVersion: 2 })),
    ).rejects.toThrow(/not an option/);
    expect(await rig.entries('i', 'escalation.decided', 'plan.committed')).toEqual([]);
  });
});

describe('nothing lost, nothing twice', () => {
  it('gives a decision one effect and the same answer before and after a rollover', async () => {
    const rig = await escalated({ ...DEADLOCK, limits: { historyEvents: 30 } });
    const workflow = incidentWorkflow(rig.muster, 'i');
    const decision = choose('d', 'renegotiate');
    await decide(rig.muster, 'i', decision);
    const { runId } = await workflow.describe();
    await rig.until('i', { escalations: [{ id: 'escalation-2' }] });
    await eventually(async () => expect((await workflow.describe()).runId).not.toBe(runId));

    await decide(rig.muster, 'i', decision);
    await expect(decide(rig.muster, 'i', { ...decision, choice: 'hold' })).rejects.toThrow(/already used/);
    expect(await rig.entries('i', 'escalation.decided')).toHaveLength(1);
    await rig.until('i', { escalations: [{ id: 'escalation-2' }], rounds: [{}, {}] });
  });

  it('replays after queries and rejected updates, on a new worker', async () => {
    const rig = await escalated();
    const workflow = incidentWorkflow(rig.muster, 'i');
    for (let n = 0; n < 3; n += 1) {
      expect(await workflow.query(progressQuery)).toMatchObject({ stateVersion: 1, round: null });
      await expect(workflow.executeUpdate(decideUpdate, { args: [choose(`x${n}`, 'nonsense')] })).rejects.toThrow();
    }
    await rig.restartWorker();

    await decide(rig.muster, 'i', choose('d', 'hold'));
    await rig.until('i', { status: 'agreed', plan: { choices: [] } });
    const { events } = await workflow.fetchHistory();
    expect(events.filter((event) => event.workflowTaskFailedEventAttributes)).toEqual([]);
  });
});
