import { join } from 'node:path';
import { Context } from '@temporalio/activity';
import { describe, expect, it } from 'vitest';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { Toolbox } from '../../agents/toolbox.ts';
import { table } from '../../domains/table/domain.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { heldAgent, oddOneOut } from '../harness/agents.ts';
import { asOwn, ownDomain } from '../harness/config.ts';
import { scratch } from '../harness/files.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';

const says = (muster, view, speech) => {
  const tools = new Toolbox(table, view, muster.store.keys.agent(view.self.id));
  tools.submitMessage(speech);
  return { outcome: 'messages', messages: tools.submitted };
};

describe('everything ends', () => {
  it.each([
    ['mute', async () => ({ outcome: 'messages', messages: [] })],
    ['repetitive', async (muster, view) => says(muster, view, { kind: 'REQUEST_EVIDENCE', text: 'Say again?' })],
  ])('escalates within the bound on exchanges when an agent is %s', async (_name, step) => {
    const rig = await openMuster({ agents: { rules: oddOneOut('budget', (view) => step(rig.muster, view)) } });
    await rig.start('i', CLINIC);

    const { escalations } = await rig.until('i', {
      status: 'awaiting-human',
      plan: null,
      rounds: [{ outcome: 'escalated', exchanges: 6 }],
    });
    expect(escalations).toMatchObject([{ proved: false, reason: expect.stringContaining('none was found') }]);
  });

  it('retries a step that throws, and escalates after two turns have used up their attempts', async () => {
    let calls = 0;
    const broken = async () => {
      calls += 1;
      throw new Error('Out of order.');
    };
    const rig = await openMuster({ agents: { rules: oddOneOut('budget', broken) } });
    await rig.start('i', { ...CLINIC, limits: { stepAttempts: 2 } });

    await rig.until('i', {
      escalations: [{ cause: 'agent-failed', reason: expect.stringContaining('Out of order.') }],
    });
    expect(calls).toBe(4);
    expect(await rig.entries('i', 'turn.failed')).toHaveLength(2);
  });

  it('retries the simulator when it fails once', async () => {
    const failed = JSON.stringify(join(scratch(), 'failed'));
    const commit = `commit(...args) {
      if (fs.existsSync(${failed})) return table.commit(...args);
      fs.writeFileSync(${failed}, '');
      throw new Error('A passing fault.');
    }`;
    const rig = await openMuster({ env: ownDomain(commit) });
    await rig.start('i', asOwn(CLINIC));

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
  });

  it('escalates when the simulator keeps failing', async () => {
    const rig = await openMuster({ env: ownDomain("commit() { throw new Error('A lasting fault.'); }") });
    await rig.start('i', asOwn(CLINIC));

    await rig.until('i', {
      plan: null,
      escalations: [{ cause: 'fault', reason: expect.stringContaining('A lasting fault.') }],
    });
  });

  it('holds a round again when its workflow is terminated', async () => {
    const agent = heldAgent(({ round }) => round === 1);
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', CLINIC);
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await rig.muster.client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(rig.muster, 'i'), 1)).terminate();

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'voided' }, { outcome: 'committed' }] });
    expect(await rig.entries('i', 'turn.failed', 'escalation.raised')).toEqual([]);
    await rig.expectValid('i');
  });
});

describe('no commit without consent', () => {
  it("drops as late a reply that comes after its exchange's deadline", async () => {
    const slow = heldAgent();
    let kept;
    const lateKept = new Promise((resolve) => {
      kept = resolve;
    });
    const step = async (view, ...rest) => {
      if (view.exchange === 1) return slow.step(view, ...rest);
      slow.release();
      await lateKept;
      return rulesAgent.step(view, ...rest);
    };
    const rig = await openMuster({ agents: { rules: oddOneOut('budget', step) } });
    const { steps } = rig.muster.store;
    const keepLate = steps.keepLate.bind(steps);
    steps.keepLate = (...args) => keepLate(...args).then(kept);
    await rig.start('i', { ...CLINIC, limits: { turnTimeoutMs: 2_000 } });

    await rig.until('i', { status: 'closed' });
    expect(await rig.entries('i', 'turn.failed', 'message.dropped')).toMatchObject([
      { data: { agent: 'budget', exchange: 1, reason: 'timeout' } },
      { data: { agent: 'budget', exchange: 2, reason: 'late', envelope: { kind: 'SHARE_EVIDENCE' } } },
      { data: { agent: 'budget', exchange: 2, reason: 'late', envelope: { kind: 'PROPOSE' } } },
      { data: { agent: 'budget', exchange: 2, reason: 'late', envelope: { kind: 'ACCEPT' } } },
    ]);
  });

  it('takes a step again, and no vote, when its worker stops in the middle', async () => {
    const agent = heldAgent(() => Context.current().info.attempt === 1 && agent.waiting.length < 2);
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', { ...CLINIC, limits: { stepAttempts: 1 } });
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await rig.restartWorker();

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    expect(agent.aborted).toHaveLength(2);
    expect(await rig.entries('i', 'turn.failed')).toEqual([]);
  });
});

describe('nothing lost, nothing twice', () => {
  it('keeps the result that the workflow used when an attempt that was given up finishes later', async () => {
    const step = async (view) =>
      says(rig.muster, view, {
        kind: 'REQUEST_EVIDENCE',
        text: `Exchange ${view.exchange}, attempt ${Context.current().info.attempt}.`,
      });
    const rig = await openMuster({ agents: { rules: oddOneOut('budget', step) } });
    const { steps } = rig.muster.store;
    const finish = steps.finish.bind(steps);
    let finishFirst;
    steps.finish = async (key, ...rest) => {
      const { attempt, taskToken } = Context.current().info;
      if (key.agent !== 'budget' || attempt > 1) return finish(key, ...rest);
      await rig.muster.client.activity.fail(taskToken, new Error('Given up.'));
      return new Promise((resolve) => {
        finishFirst = () => finish(key, ...rest).then((stored) => resolve(stored) ?? stored);
      });
    };
    await rig.start('i', { ...CLINIC, limits: { exchanges: 1 } });
    await rig.until('i', { status: 'awaiting-human' });
    const stored = await finishFirst();

    const said = (await rig.entries('i', 'message'))
      .map(({ data }) => data.envelope)
      .filter(({ from }) => from === 'budget');
    expect(said).toMatchObject([{ text: 'Exchange 1, attempt 2.' }]);
    expect(stored.result.messages.map(({ envelope }) => envelope)).toEqual(said);
  });
});
