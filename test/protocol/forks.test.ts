import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { verifyRecord } from '../../features/records.ts';
import { describeFork } from '../../protocol/fork/describe.ts';
import { NO_CHANGES } from '../../protocol/fork/shape.ts';
import { parentProblem } from '../../protocol/verify/parent.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { loadPreset } from '../../service/scenario/load.ts';

const load = (preset) => loadPreset(preset, BUILT_IN_DOMAINS);
const seqOf = ({ entries }, type) => entries.find((entry) => entry.type === type).seq;
const evidenceIds = ({ entries }) =>
  entries.flatMap(({ type, data }) => (/bumped|noted/.test(type) ? data.evidence.id : []));

function forkOf({ entries, situation: { setting } }, seq, changes = {}) {
  const forkedFrom = { incidentId: setting.opening.incidentId, seq, hash: entries[seq - 1].hash };
  const forked = { forkedFrom, fork: describeFork(entries, seq, { ...NO_CHANGES, ...changes }) };
  return new InProcessIncident({ ...setting, seed: setting.opening.seed, forked }).run();
}

const ending = ({ situation: { head, outcome, commit, timeSeconds, escalations, world } }) => ({
  ...{ closed: head.closed, outcome, timeSeconds, world },
  plan: commit?.stateVersion === head.stateVersion ? commit.plan : null,
  asked: escalations.map(({ subject, options }) => [subject, options.map(({ id, plan }) => [id, plan])]),
});

function expectSound(fork, parent) {
  expect(verifyRecord(fork.exportRecord(), { domains: BUILT_IN_DOMAINS })).toMatchObject({
    error: null,
    forecasts: 'reproduced',
  });
  expect(parentProblem(fork.entries[0].data, parent.entries)).toBeNull();
}

async function decide(incident, id, pick) {
  const { escalationId, stateVersion, options } = incident.situation.escalations[0];
  const decision = { id, escalationId, stateVersion, choice: pick(options).id };
  await incident.request(id, { kind: 'decision', decision, reason: 'Because.', by: 'ana' });
}

const REPORTS = {
  'wildfire/wind-shift': [
    { kind: 'road-closed', road: 'east-road' },
    { kind: 'shelter-capacity', shelter: 'school', places: 20 },
  ],
  'ship/flood-and-fire': [
    { kind: 'flare-up', compartment: 'galley' },
    { kind: 'sensor', sensor: 'bilge', compartment: 'engine-room' },
  ],
  'dispatch/one-ambulance': [],
  'dispatch/two-hacks': [],
  'table/clinic': [],
  'table/deadlock': [],
};

/** A parent whose people report after any entry, in mid-round too, answer what is asked, and may close it early. */
async function lively(preset, { gaps, choice, closes }) {
  const parent = new InProcessIncident({ ...(await load(preset)), keepOpen: true });
  const close = () => parent.request('end', { kind: 'control', control: 'close', by: 'ana' });
  for (const [index, gap] of gaps.entries()) {
    const length = parent.entries.length + gap;
    await parent.run(() => parent.entries.length >= length);
    const evidence = REPORTS[preset][index % 2];
    if (evidence) parent.hand(`e${index}`, { kind: 'evidence', evidence: { ...evidence, id: `e${index}` }, by: 'ana' });
  }
  if (closes) await close();
  await parent.run();
  for (let count = 0; count < 3 && parent.situation.escalations.length > 0; count++)
    await decide(parent, `d${count}`, (options) => options[(choice + count) % options.length]);
  if (parent.situation.escalations.length === 0) await close();
  return parent;
}

it.each(Object.keys(REPORTS))('a fork of %s with no change ends as its parent did, from any entry', async (preset) => {
  const people = fc.record({
    gaps: fc.array(fc.nat(40), { maxLength: 3 }),
    choice: fc.nat(9),
    closes: fc.nat(3).map((n) => n === 1),
  });
  const property = fc.asyncProperty(
    people,
    fc.array(fc.nat(10_000), { minLength: 3, maxLength: 3 }),
    async (doings, places) => {
      const parent = await lively(preset, doings);
      for (const place of places) {
        const seq = 1 + (place % parent.entries.length);
        const fork = await forkOf(parent, seq);
        expect(ending(fork), `at entry ${seq}`).toEqual(ending(parent));
        if (place === places[0]) expectSound(fork, parent);
      }
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 19),
    numRuns: Number(process.env.FUZZ_TIMES ?? 1) * 2,
    endOnFailure: true,
  });
});

it('ends a table as its parent did from every entry, and so does a fork of that fork', async () => {
  const parent = await new InProcessIncident(await load('table/deadlock')).run();
  await decide(parent, 'd', (options) => options[1]);
  for (const { seq } of parent.entries) {
    const fork = await forkOf(parent, seq);
    const again = await forkOf(fork, 1 + (seq % fork.entries.length));
    expect([ending(fork), ending(again)], `at entry ${seq}`).toEqual([ending(parent), ending(parent)]);
  }
});

describe('a fork with a change', () => {
  const windShift = load('wildfire/wind-shift').then((loaded) => new InProcessIncident(loaded).run());

  it('leaves evidence out, or adds some now and later', async () => {
    const parent = await windShift;
    const [shift] = evidenceIds(parent);
    const calm = await forkOf(parent, 1, { without: [shift] });
    expect(evidenceIds(calm)).not.toContain(shift);
    expect(calm.situation.outcome).not.toEqual(parent.situation.outcome);
    expectSound(calm, parent);

    const closed = (id, road) => ({ id, kind: 'road-closed', road });
    const evidence = [
      { atSeconds: 3_000, evidence: closed('later', 'gap-track') },
      { evidence: closed('now', 'east-road') },
    ];
    const worse = await forkOf(parent, 1, { evidence });
    expect(evidenceIds(worse)).toEqual(['now', shift, 'later']);
    expect(worse.entries.find(({ data }) => data.toSeconds === 3_000)).toBeDefined();
    expectSound(worse, parent);
  });

  it('says why it cannot be made', async () => {
    const parent = await windShift;
    const [shift] = evidenceIds(parent);
    const at = seqOf(parent, 'state.bumped');
    const refused = (seq, changes) => expect(() => forkOf(parent, seq, changes));
    refused(at, { without: [shift] }).toThrow(`Fork at entry ${at - 1} or earlier`);
    refused(1, { without: ['typo'] }).toThrow(`Those that do: ${shift}`);
    refused(1, { choose: { option: 'hold', reason: 'x' } }).toThrow('No escalation is open');
    refused(1, { evidence: [{ evidence: { id: shift, kind: 'road-closed', road: 'east-road' } }] }).toThrow(
      'already used',
    );
  });

  it("takes another option, under its own plan hash and with none of the parent's acceptances", async () => {
    const parent = await new InProcessIncident(await load('table/deadlock')).run();
    const { options } = parent.situation.escalations[0];
    await decide(parent, 'd', () => options[0]);
    const fork = await forkOf(parent, seqOf(parent, 'escalation.raised'), {
      choose: { option: 'plan-2', reason: 'Try.' },
    });
    expect(fork.situation.commit).toMatchObject({ plan: options[1].plan, basis: 'human', acceptedBy: [] });
    expect(fork.entries.map(({ type }) => type)).not.toContain('message');
    expect(fork.entries[1].data.options.flatMap(({ acceptedBy = [] }) => acceptedBy)).toEqual([]);
    expectSound(fork, parent);
    const other = await forkOf(parent, 1, { agents: 'rules' });
    expect(other.situation.escalations).toHaveLength(1);
  });

  it('answers a question otherwise', async () => {
    const parent = await new InProcessIncident(await load('dispatch/one-ambulance')).run();
    const [first, second] = parent.situation.escalations[0].options;
    const at = parent.entries.length;
    await decide(parent, 'd', () => first);
    const fork = await forkOf(parent, at, { choose: { option: second.id, reason: 'Try.' } });
    expect(fork.entries.filter(({ type }) => type === 'escalation.decided').map(({ data }) => data.choice)).toEqual([
      second.id,
    ]);
    expect(evidenceIds(fork)).not.toContain('decision:d');
    expect(fork.situation.outcome).not.toEqual(parent.situation.outcome);
    expectSound(fork, parent);
  });

  it('is no fork of any other parent, nor with a past or a future that its parent did not have', async () => {
    const parent = await windShift;
    const opening = (await forkOf(parent, seqOf(parent, 'plan.committed'))).entries[0].data;
    const twin = await new InProcessIncident({ ...(await load('wildfire/wind-shift')), seed: 2 }).run();
    const { fork } = opening;
    expect([
      parentProblem(opening, twin.entries),
      parentProblem(opening, parent.entries.slice(0, -1)),
      parentProblem({ ...opening, seed: 2 }, parent.entries),
      parentProblem({ ...opening, fork: { ...fork, start: { ...fork.start, past: [] } } }, parent.entries),
      parentProblem({ ...opening, fork: { ...fork, offScript: ['other'] } }, parent.entries),
      parentProblem(parent.entries[0].data, parent.entries),
    ]).toEqual(
      [/is another/, /Export the parent again/, /seed/, /its past/, /meets later/, /not a fork/].map((text) =>
        expect.stringMatching(text),
      ),
    );
  });
});
