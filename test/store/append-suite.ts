import { expect, it } from 'vitest';
import { hashPlan } from '../../protocol/canonical.ts';
import { budgetNeeds } from '../harness/scenarios.ts';

const draft = (type, data, stateVersion = 1, round = null) => ({ type, stateVersion, round, data });
const bump = (id, stateVersion, source = 'system') =>
  draft('state.bumped', { evidence: budgetNeeds(id, 40), source, by: 'ana', summary: '' }, stateVersion);
const PLAN = { choices: [] };
const planAt = (stateVersion) => ({ plan: PLAN, planHash: hashPlan({ incidentId: 'i', stateVersion }, PLAN) });
const raised = draft('escalation.raised', {
  escalationId: 'x',
  subject: null,
  options: [{ id: 'plan-1', ...planAt(1) }, { id: 'hold' }],
});
const decided = (choice = 'plan-1', by = 'ana') =>
  draft('escalation.decided', { escalationId: 'x', decisionId: 'd', choice, by });
const chosen = (more = {}) =>
  draft('plan.committed', { ...planAt(1), basis: 'human', acceptedBy: [], decisionId: 'd', ...more });
const DECISION = {
  kind: 'decision',
  by: 'ana',
  reason: 'Why not.',
  decision: { id: 'd', escalationId: 'x', stateVersion: 1, choice: 'plan-1' },
};
const started = draft('round.started', { voters: [{ id: 'health', weight: 1 }], rule: 'unanimous' }, 1, 1);

/** What the store refuses its writer, on any database. */
export function appendSuite(setUp) {
  async function open() {
    const { store } = await setUp();
    let batches = 0;
    const writer = async () => ({ role: 'incident', ...(await store.records.requireTip('i')).writer });
    const append = async (drafts, more = {}) =>
      store.records.append('i', { id: `b${++batches}`, writer: await writer(), drafts, ...more });
    async function refuses(words, drafts, more) {
      const before = await store.records.requireTip('i');
      await expect(append(drafts, more)).rejects.toThrow(words);
      expect(await store.records.requireTip('i')).toEqual(before);
    }
    return { store, writer, append, refuses };
  }

  it('refuses a repeated id with another body', async () => {
    const { writer, append, refuses } = await open();
    const again = { id: 'b', writer: await writer() };
    const first = await append([bump('e', 2)], again);
    await refuses('with another body', [bump('f', 2)], again);
    expect(await append([bump('e', 2)], again)).toEqual(first);
  });

  it('refuses a writer that is behind the record, ahead of it, or of an earlier epoch', async () => {
    const { store, writer, append, refuses } = await open();
    const behind = await writer();
    await append([bump('e', 2)]);
    const current = await writer();
    await refuses('not where this workflow left it', [bump('f', 3)], { writer: behind });
    await refuses('not where this workflow left it', [bump('f', 3)], { writer: { ...current, after: 'f'.repeat(64) } });

    const epochs = await Promise.all([1, 2].map(() => store.epochs.begin('i', current.epoch, 'home')));
    expect(epochs.filter(Boolean)).toHaveLength(1);
    await refuses('has been resumed', [bump('f', 3)], { writer: current });
    expect(await append([bump('f', 3)])).toHaveLength(1);
  });

  it('refuses a version that skips, a second result, and entries that are not its to write', async () => {
    const { append, refuses } = await open();
    await append([bump('e', 2)]);
    await refuses('state version 4, not 3', [bump('f', 4)]);
    await refuses('already had its result', [bump('e', 3)]);
    await refuses('not for the feature', [bump('f', 3)], { writer: { role: 'feature' } });
    await refuses('not for the incident', [draft('advisory.approved', {}, 2)]);
  });

  it('refuses a commit at an old version, or without acceptances in the record', async () => {
    const { append, refuses } = await open();
    await append([started]);
    const agreed = draft('plan.committed', { ...planAt(1), basis: 'agreement', acceptedBy: ['health'] }, 1, 1);
    await refuses('do not meet the agreement rule', [agreed]);
    await refuses('state version 1, not 2', [{ ...bump('e', 2), round: 1 }, agreed]);
  });

  it("refuses whatever is in a person's name that no stored request asks for", async () => {
    const { store, append, refuses } = await open();
    await append([raised]);
    await refuses('no stored request', [bump('e', 2, 'person')]);
    await refuses('no stored request', [draft('incident.closing', { requestId: 'c', by: 'ana' })]);
    await refuses('no stored request', [decided(), chosen()]);
    await refuses('no decision by a person', [chosen()]);

    await store.requests.claim('i', 'd', DECISION);
    await refuses('no stored request', [decided('hold'), chosen()]);
    await refuses('no stored request', [decided('plan-1', 'ben'), chosen()]);
    const other = {
      plan: { choices: [1] },
      planHash: hashPlan({ incidentId: 'i', stateVersion: 1 }, { choices: [1] }),
    };
    await refuses('not the one that the person chose', [decided(), chosen(other)]);
    await append([decided(), chosen()]);
    expect(await store.requests.status('i', 'd')).toEqual({ status: 'answered' });
  });

  it('keeps requests pending in order of arrival, and ends the wait of a decision whose escalation is withdrawn', async () => {
    const { store, append } = await open();
    await append([raised]);
    for (const id of ['z', 'a', 'm'])
      await store.requests.claim('i', id, { kind: 'evidence', evidence: budgetNeeds(id, 40), by: 'ana' });
    await store.requests.claim('i', 'd', DECISION);
    expect(await store.requests.backlog('i', 10)).toEqual(['z', 'a', 'm']);

    await append([bump('a', 2, 'person'), draft('escalation.withdrawn', { escalationId: 'x' }, 2)]);
    expect([...(await store.requests.pending('i')).keys()]).toEqual(['z', 'm']);
    expect(await store.requests.claim('i', 'd', DECISION)).toMatchObject({ status: 'refused' });
  });
}
