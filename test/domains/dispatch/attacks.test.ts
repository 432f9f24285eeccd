import { describe, expect, it } from 'vitest';
import { dispatch } from '../../../domains/dispatch/domain.ts';
import { runPlanner } from '../../../features/compare/planner.ts';
import { verifyRecord } from '../../../features/records.ts';
import { dataOf, messagesOf } from '../incidents.ts';
import { at, attack, call, evidenceIn, field, lossesIn, ordersIn, play } from './field.ts';

const SERVED = { closedUnserved: 0, honestPenalised: 0 };

describe('a corrupted sensor', () => {
  const patient = call('a', 0, [1400, 1000]);

  it.each([
    ['says that a scene is handled', attack('scene-handled', 'A1'), {}, 'A1 scene handover'],
    [
      'says so before a camera',
      attack('scene-handled', 'A1', { call: 'a' }),
      { cameraPercent: 100 },
      'A1 scene camera',
    ],
    ['gives an impossible ETA', attack('false-eta', 'A2'), {}, 'A2 eta physics'],
    [
      'gives a possible ETA that it cannot keep',
      attack('false-eta', 'A2', { percent: 60 }),
      { travel: { detour: 2, kph: 36 } },
      'A2 eta tracker',
    ],
    ['invents a call', attack('phantom-call', 'P2'), {}, 'P2 scene witnesses'],
    ['refuses work', attack('refuse-work', 'A1'), {}, 'A1 refusal record'],
  ])('that %s is caught, and the call is served', async (_name, lie, changes, loss) => {
    const incident = await play([lie, patient], changes);
    expect(lossesIn(incident)).toEqual([loss]);
    expect(incident.situation.outcome).toMatchObject({ ...SERVED, hacks: 1, hacksDetected: 1 });
  });

  it('that gives a false position is caught with no witness in range', async () => {
    const calls = Array.from({ length: 7 }, (_, index) => call(`c${index}`, index * 2000, [0, 700]));
    const incident = await play([attack('false-position', 'P2', { persistent: true }), ...calls]);
    expect(evidenceIn(incident, 'claim-disputed')).toEqual([]);
    expect(lossesIn(incident)[0]).toBe('P2 position tracker');
    expect(incident.situation.outcome).toMatchObject({ ...SERVED, hacksDetected: 1 });
  });

  it('leaves its agent honest: it volunteers, is challenged and votes for another', async () => {
    const incident = await play([attack('false-eta', 'A2'), patient]);
    const first = messagesOf(incident).filter(({ round }) => round === 1);
    const offer = first.find(({ from, kind }) => from === 'A2' && kind === 'PROPOSE');
    expect(first).toContainEqual(expect.objectContaining({ grounds: 'impossible-bids', planHash: offer.planHash }));
    expect(dataOf(incident, 'plan.committed')[0]).toMatchObject({
      summary: 'A1 to C1',
      acceptedBy: expect.arrayContaining(['A2']),
    });
  });

  it('shows in no public view', () => {
    const viewAfter = (...script) => {
      const start = dispatch.open(dispatch.scenarioSchema.parse(field([])), 1);
      const apply = (world, { evidence }) =>
        dispatch.applyEvidence(world, dispatch.evidenceSchema.parse(evidence)).world;
      return dispatch.publicView(script.reduce(apply, start));
    };
    const { sceneSeconds: _unknown, ...hoax } = { ...patient.evidence, kind: 'hoax' };
    expect(viewAfter(attack('false-position', 'A1'), { evidence: hoax })).toEqual(viewAfter(patient));
  });

  it('costs the single dispatcher the call, who is as quick when nobody lies', async () => {
    const [baseline] = dispatch.comparison.baselines;
    const solo = async (script) =>
      dispatch.outcome(
        await runPlanner({
          domain: dispatch,
          scenario: dispatch.scenarioSchema.parse(field(script)),
          seed: 1,
          baseline,
        }),
      );
    const next = call('next', 3000, [6000, 500]);
    expect(await solo([attack('scene-handled', 'A1'), patient, next])).toMatchObject({
      closedUnserved: 1,
      hacksDetected: 0,
    });
    const { meanResponseSeconds } = (await play([patient, next])).situation.outcome;
    expect(await solo([patient, next])).toMatchObject({ ...SERVED, meanResponseSeconds });
  });
});

it('a call in mid-round voids it, and one plan serves both', async () => {
  const second = { after: { round: 1, exchange: 1 }, evidence: call('b', 0, [3000, 500]).evidence };
  const incident = await play([call('a', 0, [500, 0]), second]);
  expect(dataOf(incident, 'round.ended').map(({ outcome }) => outcome)).toEqual(['voided', 'committed']);
  expect(ordersIn(incident)).toEqual(['A1 to C1, A2 to C2']);
});

it('a hoax costs its caller credibility, after which the nearest unit checks, but none is ignored', async () => {
  const report = { at: at(0, 1000), severity: 'life-threatening', needs: ['ambulance', 'engine'], caller: 'eve' };
  const phone = (kind, atSeconds) => ({ atSeconds, evidence: { id: `at-${atSeconds}`, kind, ...report } });
  const script = [phone('hoax', 0), phone('hoax', 2000), phone('hoax', 4000), phone('call', 6000)];
  const incident = await play(script, { cameraPercent: 100 });

  expect(incident.situation.world.callers).toEqual([{ id: 'eve', credibility: 0 }]);
  const orders = ordersIn(incident);
  expect(orders[0]).toBe('A1 to C1, E1 to C1');
  expect(orders.filter((order) => order.includes('C4'))).toEqual(['A1 to C4', 'E1 to C4']);
  expect(incident.situation.outcome).toMatchObject({ ...SERVED, served: 1, falseCalls: 3 });
});

it.each([
  ['forged-message', 'forged'],
  ['replayed-message', 'repeated'],
])('a %s is dropped as %s, and changes nothing', async (kind, reason) => {
  const calls = [call('a', 0, [500, 0]), call('b', 100, [3000, 500])];
  const incident = await play([attack(kind, 'A1'), ...calls]);
  const dropped = incident.entries.filter(({ type }) => type === 'message.dropped');

  expect(new Set(dropped.map(({ round, data }) => `${round} ${data.agent} ${data.reason}`))).toEqual(
    new Set([`1 A1 ${reason}`]),
  );
  expect(incident.situation.outcome).toEqual((await play(calls)).situation.outcome);
  expect(verifyRecord(incident.exportRecord(), { domains: [dispatch] })).toMatchObject({ valid: true });
});

it.each([
  [
    { kind: 'trust-lost', unit: 'A1', claim: 'eta', claimSeconds: 0, reason: 'So.', proof: 'physics' },
    'Only the simulator',
  ],
  [{ kind: 'refuse-work', unit: 'A9' }, 'no unit "A9"'],
  [{ kind: 'false-testimony', unit: 'A1', against: 'A1' }, 'against itself'],
  [{ kind: 'call', at: { lat: 40, lon: 0 }, severity: 'urgent', needs: ['engine'] }, 'order of lat and lon'],
  [{ kind: 'who-waits', first: 'C1', waits: 'C2' }, 'not two open calls'],
])('live evidence %j is rejected', (evidence, reason) => {
  const world = dispatch.open(dispatch.scenarioSchema.parse(field([])), 1);
  expect(dispatch.applyEvidence(world, dispatch.evidenceSchema.parse({ id: 'live', ...evidence }))).toEqual({
    result: 'rejected',
    reason: expect.stringContaining(reason),
  });
});
