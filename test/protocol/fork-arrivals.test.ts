import { expect, it } from 'vitest';
import { verifyRecord } from '../../features/records.ts';
import { describeFork } from '../../protocol/fork/describe.ts';
import { reduceIncident } from '../../protocol/reducers/incident/reduce.ts';
import { Deployment } from '../simulation/deployment.ts';
import { levee } from '../simulation/levee.ts';

// With no water there is nothing to agree, so all that these incidents do is move time.
const scenario = levee.scenarioSchema.parse({ domain: 'levee', name: 'Dry', voters: [{ id: 'a' }], water: 0 });
const common = { domain: levee, scenario, takeTurn: () => ({ messages: [] }), keepOpen: true };
const control = (deployment, id, order) => deployment.request(id, { kind: 'control', by: 'ana', ...order });

async function settle(deployment) {
  while (deployment.pending.length > 0) await deployment.step();
  return deployment;
}

/** A fork that is to meet two pieces of evidence at its start. */
async function forkWith(options) {
  const { entries } = (await settle(new Deployment(common))).record;
  const { seq, hash } = entries.at(-1);
  const evidence = [1, 2].map((value) => ({ evidence: { id: `bags-${value}`, kind: 'bags', value } }));
  const fork = describeFork(entries, seq, { evidence, without: [] });
  return new Deployment({
    ...common,
    ...options,
    forked: { forkedFrom: { incidentId: 'simulated', seq, hash }, fork },
  });
}

function expectEvidenceBeforeTime(fork) {
  const course = fork.record.entries.flatMap(({ data }) => data.evidence?.id ?? data.toSeconds ?? []);
  expect(course).toEqual(['bags-1', 'bags-2', 30]);
  expect(verifyRecord(fork.exportRecord(), { domains: [levee] }).error).toBeNull();
}

it('meets the evidence that is due before a person moves its time in a pause', async () => {
  const fork = await forkWith({});
  control(fork, 'pause', { control: 'pause' });
  control(fork, 'on', { control: 'advance', seconds: 30 });
  expectEvidenceBeforeTime(await settle(fork));
});

it('meets it too when the look for it has failed', async () => {
  let failures = 1;
  const fork = await settle(await forkWith({ happens: (fault) => fault === 'failing check' && failures-- > 0 }));
  control(fork, 'on', { control: 'advance', seconds: 30 });
  expectEvidenceBeforeTime(await settle(fork));
});

it("takes each of its parent's decisions once, though two were made at one moment", async () => {
  // Each look at the agenda fails, so the incident escalates again as soon as a person has it renegotiate.
  const parts = {
    reduceIncident: (state, input) =>
      reduceIncident(state, input.finding?.type === 'agenda' ? { type: 'check-failed', detail: 'broken' } : input),
  };
  const parent = await settle(new Deployment({ ...common, parts }));
  for (const id of ['first', 'second']) {
    const [{ escalationId, stateVersion }] = parent.record.situation.escalations;
    const decision = { id, escalationId, stateVersion, choice: 'renegotiate' };
    parent.request(id, { kind: 'decision', decision, reason: 'Again.', by: 'ana' });
    await settle(parent);
  }
  const { entries } = parent.record;
  const forkedFrom = { incidentId: 'simulated', seq: 1, hash: entries[0].hash };
  const forked = { forkedFrom, fork: describeFork(entries, 1, { evidence: [], without: [] }) };
  const { record } = await settle(new Deployment({ ...common, parts, forked }));
  expect(record.entries.flatMap(({ data }) => data.decisionId ?? [])).toEqual(['fork:decision-1', 'fork:decision-2']);
  expect(record.situation.escalations).toHaveLength(1);
});
