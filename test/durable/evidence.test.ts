import { describe, expect, it } from 'vitest';
import { requestAnsweredBy } from '../../protocol/record/entry.ts';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { evidenceSignal } from '../../workflows/messages.ts';
import { heldAgent } from '../harness/agents.ts';
import { incidentHistories } from '../harness/history.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';

const numbered = (count) => Array.from({ length: count }, (_, n) => budgetNeeds(`e${n}`, 1 + n / 100));
const report = (rig, evidence) => reportEvidence(rig.muster, 'i', evidence, 'operator');
const answered = async (rig) => (await rig.entries('i')).map(requestAnsweredBy).filter((id) => id !== null);

describe('no stale commit', () => {
  it('voids the acceptances and aborts the steps in flight when evidence arrives in mid-round', async () => {
    const agent = heldAgent(({ round, exchange }) => round === 1 && exchange === 2);
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', CLINIC);
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    await report(rig, budgetNeeds('e', 40));

    await rig.until('i', {
      status: 'closed',
      rounds: [
        { outcome: 'voided', exchanges: 1 },
        { outcome: 'committed', stateVersion: 2 },
      ],
    });
    await eventually(() => expect(agent.aborted).toHaveLength(2));
    const [voided] = await rig.entries('i', 'acceptances.voided');
    expect(voided.data.acceptances.map(({ agent }) => agent)).toEqual(['health', 'budget']);
    await rig.expectValid('i');
  });

  it('gives a burst one version each and one new round', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await rig.until('i', { status: 'agreed' });
    // With no worker, the burst is a burst however slow this machine is.
    await rig.stopWorker();
    for (const evidence of numbered(20)) await report(rig, evidence);
    await rig.restartWorker();

    await rig.until('i', { status: 'agreed', stateVersion: 21, rounds: [{ stateVersion: 1 }, { stateVersion: 21 }] });
  });

  it('protects the round after three voided ones, and applies its queue afterwards', async () => {
    const agent = heldAgent();
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', CLINIC);
    for (const [index, evidence] of numbered(4).entries()) {
      await eventually(() => expect(agent.waiting.at(-1).round).toBe(index + 1));
      await report(rig, evidence);
    }
    await eventually(async () =>
      expect(await rig.entries('i', 'evidence.queued')).toMatchObject([{ round: 4, stateVersion: 4 }]),
    );
    agent.release();

    const { rounds } = await rig.until('i', { status: 'closed', stateVersion: 5 });
    expect(rounds.map(({ outcome }) => outcome)).toEqual(['voided', 'voided', 'voided', 'committed', 'committed']);
    await rig.expectValid('i');
  });
});

describe('nothing lost, nothing twice', () => {
  it('applies evidence without pause once each, across rollovers, in bounded history', async () => {
    const rig = await openMuster();
    await rig.start('i', { ...CLINIC, limits: { historyEvents: 60 } }, { keepOpen: true });
    const sent = numbered(150);
    // A rollover waits for the round to end, so only the end of a burst is sure to bring one.
    for (const end of [50, 100, 150]) {
      for (const evidence of sent.slice(end - 50, end)) await report(rig, evidence);
      await rig.until('i', { status: 'agreed', stateVersion: end + 1 });
    }
    // A retry whose signal arrives in a later run than the first.
    for (const { id } of sent.slice(0, 5)) await incidentWorkflow(rig.muster, 'i').signal(evidenceSignal, id);
    await report(rig, budgetNeeds('last', 45));

    await rig.until('i', { status: 'agreed', stateVersion: 152 });
    expect(await answered(rig)).toEqual([...sent.map(({ id }) => id), 'last']);
    const lengths = (await incidentHistories(rig.muster, 'i')).map(({ events }) => events.length);
    expect(lengths.length).toBeGreaterThan(2);
    expect(Math.max(...lengths)).toBeLessThan(lengths.reduce((a, b) => a + b) * 0.75);
    await rig.expectValid('i');
  });

  it("records a round's result when the rollover falls due in mid-round", async () => {
    const agent = heldAgent();
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', { ...CLINIC, limits: { historyEvents: 30 } });
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    for (let n = 1; n <= 3; n += 1) {
      await report(rig, budgetNeeds(`same-${n}`, 45));
      await eventually(async () => expect(await rig.entries('i', 'evidence.noted')).toHaveLength(n));
    }
    const [midRound, ...later] = await incidentHistories(rig.muster, 'i');
    expect([midRound.events.length > 30, later]).toEqual([true, []]);
    agent.release();

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    expect((await incidentHistories(rig.muster, 'i')).length).toBeGreaterThan(1);
  });

  it('ends a round that would hold off the rollover without limit', async () => {
    const agent = heldAgent();
    const rig = await openMuster({ agents: { rules: agent } });
    await rig.start('i', { ...CLINIC, limits: { historyEvents: 30 } });
    await eventually(() => expect(agent.waiting).toHaveLength(2));
    for (let n = 1; n <= 20; n += 1) {
      await report(rig, budgetNeeds(`same-${n}`, 45));
      await eventually(async () => expect(await rig.entries('i', 'evidence.noted')).toHaveLength(n));
    }

    await rig.until('i', { escalations: [{ cause: 'budget', reason: expect.stringContaining('history') }] });
    const lengths = (await incidentHistories(rig.muster, 'i')).map(({ events }) => events.length);
    expect(Math.max(...lengths)).toBeLessThan(260);
    await rig.expectValid('i');
  });

  it('either refuses evidence that races the close, or gives it a result', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC);
    const acknowledged = [];
    const refusal = await (async () => {
      for (let n = 0; n < 5_000; n += 1) {
        await report(rig, budgetNeeds(`same-${n}`, 45));
        acknowledged.push(`same-${n}`);
      }
    })().catch((error) => error);
    await incidentWorkflow(rig.muster, 'i').result();

    expect(refusal).toMatchObject({ kind: 'conflict', message: 'Incident "i" is closed.' });
    expect(await answered(rig)).toEqual(acknowledged);
    await rig.expectValid('i');
  });

  it('writes one entry when a write succeeds and its acknowledgement is lost', async () => {
    const rig = await openMuster();
    const { records } = rig.muster.store;
    const append = records.append.bind(records);
    const seen = new Set();
    records.append = async (incidentId, batch) => {
      const entries = await append(incidentId, batch);
      if (seen.has(batch.id)) return entries;
      seen.add(batch.id);
      throw new Error('The connection dropped.');
    };
    await rig.start('i', CLINIC);

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    await incidentWorkflow(rig.muster, 'i').result();
    expect(await rig.entries('i', 'round.started', 'plan.committed', 'incident.closed')).toHaveLength(3);
    await rig.expectValid('i');
  });

  it('refuses evidence that the domain cannot take, and an id used for something else', async () => {
    const rig = await openMuster();
    await rig.start('i', CLINIC, { keepOpen: true });
    await report(rig, budgetNeeds('e', 40));

    await expect(report(rig, { ...budgetNeeds('f', 40), party: 'nobody' })).rejects.toMatchObject({ kind: 'invalid' });
    await expect(report(rig, { id: 'g', kind: 'flood' })).rejects.toMatchObject({ kind: 'invalid' });
    await expect(report(rig, budgetNeeds('e', 41))).rejects.toMatchObject({ kind: 'conflict' });
    await report(rig, budgetNeeds('e', 40));
    await controlIncident(rig.muster, 'i', { id: 'end', control: 'close', by: 'operator' });
    await incidentWorkflow(rig.muster, 'i').result();
    expect(await answered(rig)).toEqual(['e', 'end']);
  });
});
