import { describe, expect, it } from 'vitest';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { controlIncident } from '../../service/incidents/report.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { heldAgent } from '../harness/agents.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { DEADLOCK } from '../harness/scenarios.ts';

/** What happened, without what depends on an incident's id, keys or clock. */
const story = (entries) =>
  entries.map(({ type, stateVersion, round, data }) => [
    type,
    stateVersion,
    round,
    data.envelope?.from,
    data.envelope?.kind,
    data.plan,
    data.outcome,
  ]);

describe('incidents', () => {
  it('share nothing when interleaved on one worker, and match a run inside one process', async () => {
    const rig = await openMuster();
    const names = ['wildfire/wind-shift', 'table/clinic', 'table/deadlock'];
    const scenarios = await Promise.all(names.map((name) => loadScenario(name)));
    await Promise.all(scenarios.map(({ scenario }, index) => rig.start(`i${index}`, scenario)));

    for (const [index, loaded] of scenarios.entries()) {
      const alone = await new InProcessIncident(loaded).run();
      // A run inside one process drafts no advisories.
      const negotiated = async () =>
        (await rig.entries(`i${index}`)).filter(({ type }) => !type.startsWith('advisory.'));
      await eventually(async () => expect(await negotiated()).toHaveLength(alone.entries.length));
      expect(story(await negotiated())).toEqual(story(alone.entries));
      await rig.expectValid(`i${index}`);
    }
  });

  it('resume under the same scenario, and refuse another roster or seed', async () => {
    const rig = await openMuster();
    expect(await rig.start('i', DEADLOCK)).toBe('started');
    expect(await rig.start('i', DEADLOCK)).toBe('resumed');

    await expect(rig.start('i', { ...DEADLOCK, parties: DEADLOCK.parties.slice(1) })).rejects.toMatchObject({
      kind: 'conflict',
    });
    await expect(rig.start('i', DEADLOCK, { seed: 2 })).rejects.toMatchObject({ kind: 'conflict' });
    await rig.until('i', { status: 'awaiting-human', rounds: [{ outcome: 'escalated' }] });
  });

  it('take one exchange for each step while paused', async () => {
    const agent = heldAgent();
    const rig = await openMuster({ agents: { rules: agent } });
    const control = (action) => controlIncident(rig.muster, 'i', { id: action, control: action, by: 'operator' });
    const round = rig.muster.client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(rig.muster, 'i'), 1));
    await rig.start('i', DEADLOCK);
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await control('pause');
    await eventually(async () => {
      const { events } = await round.fetchHistory();
      expect(events.some((event) => event.workflowExecutionSignaledEventAttributes)).toBe(true);
    });
    agent.release();

    await rig.until('i', { paused: true, rounds: [{ exchanges: 1 }] });
    await control('step');
    await rig.until('i', { paused: true, rounds: [{ exchanges: 2 }] });
    await control('resume');
    await rig.until('i', { paused: false, status: 'awaiting-human' });
    await rig.expectValid('i');
  });
});
