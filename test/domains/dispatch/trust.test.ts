import { describe, expect, it } from 'vitest';
import { rulesAgent, rulesJob } from '../../../agents/rules/agent.ts';
import { dispatch } from '../../../domains/dispatch/domain.ts';
import { nextAudit, weighPositions } from '../../../domains/dispatch/position-checks.ts';
import { draftOf, quorumOf } from '../../../domains/dispatch/state.ts';
import { dataOf } from '../incidents.ts';
import { attack, call, evidenceIn, field, lossesIn, ordersIn, play, trustIn } from './field.ts';

const opened = (changes) => draftOf(dispatch.open(dispatch.scenarioSchema.parse(field([], changes)), 1));
const crowd = (size) =>
  Object.fromEntries(Array.from({ length: size - 7 }, (_, index) => [`A${index + 4}`, [9000 + 700 * index, 0]]));
const votersIn = (incident) => dataOf(incident, 'round.started').map(({ voters }) => voters);

describe('the vote', () => {
  it('goes to the seven units nearest the call', async () => {
    const incident = await play([call('far', 0, [20_000, 100])], { moved: crowd(30) });
    const voters = votersIn(incident)[0].map(({ id }) => id);
    expect(voters).toEqual(['A17', 'A18', 'A19', 'A20', 'A21', 'A22', 'A23']);
  });

  it('costs as many messages and checks in a fleet of 200 as in one of 7', async () => {
    const script = [
      attack('false-position', 'A1', { persistent: true }),
      call('a', 0, [1500, 900]),
      call('b', 2500, [0, 900]),
    ];
    const costOf = async (size) => {
      const incident = await play(script, { moved: crowd(size) });
      return { messages: dataOf(incident, 'message').length, checks: incident.situation.outcome.sensorChecks };
    };
    const [small, large] = [await costOf(7), await costOf(200)];
    expect(small.checks).toBeGreaterThan(0);
    expect(large.checks).toBeLessThanOrEqual(2 * small.checks);
    expect(large.messages).toBeLessThanOrEqual(2 * small.messages);
  });

  it.each([
    [7, 3],
    [6, 2],
    [4, 2],
    [3, 1],
  ])('of %i units takes the word of %i as proof', (count, quorum) => {
    const world = opened();
    for (const unit of world.units.slice(count)) unit.trust = 40;
    expect(quorumOf(world)).toBe(quorum);
  });

  const silencing = (silent) => ({
    agentFor: (id) => ({
      step: async (view, ...rest) =>
        silent(id, view) ? { outcome: 'messages', messages: [] } : rulesAgent.step(view, ...rest),
    }),
  });

  it('carries with two silent units', async () => {
    const incident = await play(
      [call('a', 0, [500, 0])],
      {},
      silencing((id) => id[0] === 'P'),
    );
    expect(incident.situation.outcome).toMatchObject({ served: 1, honestPenalised: 0 });
    expect(dataOf(incident, 'escalation.raised')).toEqual([]);
  });

  it('escalates with three, and the trip under way goes on', async () => {
    const silent = (id, { round }) => round > 1 && ['P1', 'P2', 'E1'].includes(id);
    const incident = await play([call('a', 0, [900, 0]), call('b', 30, [3000, 500])], {}, silencing(silent));
    expect(incident.situation.escalations).toMatchObject([{ subject: null, cause: 'no-agreement' }]);
    expect(incident.situation.world.units[0].job).toMatchObject({ call: 'C1', phase: 'driving' });
  });
});

describe('trust', () => {
  it('falls by 30 for each refusal, as evidence, and at exactly 40 the unit loses its vote and its calls', async () => {
    const refusing = attack('refuse-work', 'A1', { persistent: true });
    const incident = await play([
      refusing,
      ...[0, 2000, 4000].map((seconds) => call(`c${seconds}`, seconds, [500, 0])),
    ]);

    expect(lossesIn(incident)).toEqual(['A1 refusal record', 'A1 refusal record']);
    expect(trustIn(incident).A1).toBe(40);
    const weights = votersIn(incident).map((voters) => voters.find(({ id }) => id === 'A1')?.weight);
    expect([...new Set(weights)]).toEqual([100, 70, undefined]);
    expect(ordersIn(incident)).toEqual(['A2 to C1', 'A2 to C2', 'A2 to C3']);
  });

  it.each([
    [41, true],
    [40, false],
  ])('of %i keeps the vote: %s', (trust, votes) => {
    const world = opened();
    world.units[0].trust = trust;
    const view = dispatch.publicView(dispatch.applyEvidence(world, call('a', 0, [100, 0]).evidence).world);
    expect(dispatch.agenda(view).voters.some(({ id }) => id === 'A1')).toBe(votes);
    expect(view.openings[0].candidates.some(({ unit }) => unit === 'A1')).toBe(votes);
  });

  it('is not lost for an ETA that lapsed when the unit was turned away', async () => {
    const others = [call('x', 0, [3000, 10], { sceneSeconds: 5000 }), call('y', 0, [6000, 10], { sceneSeconds: 5000 })];
    const urgent = call('arrest', 150, [-4000, 0], { severity: 'life-threatening' });
    const incident = await play([...others, call('ill', 100, [0, 1000], { severity: 'routine' }), urgent]);
    expect(ordersIn(incident)).toContain('A1 to C4 (off C3)');
    expect(incident.situation.outcome).toMatchObject({ served: 4, diversions: 1, honestPenalised: 0 });
    expect(dataOf(incident, 'escalation.raised')).toEqual([]);
  });
});

describe('testimony', () => {
  const bid = (unit, x, y) => ({ kind: 'bid', unit, seconds: 0, at: { x, y }, inService: true, etas: [] });
  const sees = (unit, seen, x, y) => ({ kind: 'sighting', unit, seen, seconds: 0, at: { x, y } });
  const BIDS = [bid('A1', 0, 0), bid('A2', 3000, 0), bid('E1', 0, 900), bid('E2', 10, 900), bid('P1', 20, 900)];
  const findings = (...sightings) => {
    const draft = opened();
    weighPositions(draft, BIDS, sightings, null);
    return draft.findings.map(({ kind, unit }) => `${kind} ${unit}`);
  };

  it('counts from 500 m and no further', () => {
    expect(findings(sees('E1', 'A1', 0, 400))).toEqual(['claim-disputed A1']);
    expect(findings(sees('E1', 'A1', 0, 399))).toEqual([]);
  });

  it('allows for sensor error', () => {
    const draft = opened();
    weighPositions(draft, [bid('A1', 25, 25), bid('E1', 0, 300)], [sees('E1', 'A1', -25, -25)], null);
    expect(draft.findings).toEqual([]);
  });

  it('of two only disputes, and of three proves', () => {
    const three = ['E1', 'E2', 'P1'].map((unit) => sees(unit, 'A1', 0, 600));
    expect(findings(...three.slice(1))).toEqual(['claim-disputed A1', 'claim-disputed A1']);
    expect(findings(...three)).toEqual(['trust-lost A1']);
  });

  it('opens one dispute for each witness at a time', () => {
    expect(findings(sees('E1', 'A1', 0, 600), sees('E1', 'A2', 0, 600))).toEqual(['claim-disputed A1']);
  });

  it('of one witness adds a backup and a check, and it is the false witness who pays', async () => {
    const incident = await play([attack('false-testimony', 'P1', { against: 'A1' }), call('a', 0, [1000, 0])]);
    expect(evidenceIn(incident, 'claim-disputed')).toMatchObject([{ unit: 'A1', by: 'P1' }]);
    expect(ordersIn(incident)).toEqual(['A1 to C1', 'A2 as backup to C1']);
    expect(lossesIn(incident)).toEqual(['P1 testimony tracker']);
  });

  it('of two colluders removes them, and never their victim', async () => {
    const perjury = (unit, backs) => attack('false-testimony', unit, { against: 'A1', backs, persistent: true });
    const incident = await play([
      perjury('P1', 'P2'),
      perjury('P2', 'P1'),
      call('a', 0, [1000, 0]),
      call('b', 900, [0, 0]),
    ]);
    expect(trustIn(incident)).toMatchObject({ A1: 100, P1: 40, P2: 40 });
    expect(incident.situation.outcome).toMatchObject({ served: 2, honestPenalised: 0 });
  });

  it('is gathered from one unit after another, when the only ambulance says that a scene is handled', async () => {
    const units = field([]).units.filter(({ id }) => !['A2', 'A3'].includes(id));
    const incident = await play([attack('scene-handled', 'A1'), call('a', 0, [500, 0])], { units });
    expect(lossesIn(incident)).toEqual(['A1 scene witnesses']);
    expect(incident.situation.outcome).toMatchObject({ served: 1 });

    const blind = await play([attack('scene-handled', 'A1', { persistent: true }), call('a', 0, [500, 0])], { units });
    expect(blind.situation.outcome).toMatchObject({ unitsRemoved: 1, closedUnserved: 1, honestPenalised: 0 });
  });

  it('of three colluders does wrong an honest unit', async () => {
    const gang = ['P1', 'P2', 'E1'].map((unit) => attack('false-testimony', unit, { against: 'A1' }));
    expect(lossesIn(await play([...gang, call('a', 0, [1000, 0])]))).toContain('A1 position witnesses');
  });
});

describe('a call closes', () => {
  const fire = call('fire', 0, [0, 2500], { needs: ['engine'] });

  it("on a camera's receipt, with nobody else sent", async () => {
    expect(ordersIn(await play([fire], { cameraPercent: 100 }))).toEqual(['E1 to C1']);
  });

  it('without one on the word of three, so two untried units go', async () => {
    const incident = await play([fire]);
    expect(ordersIn(incident)).toEqual(['E1 to C1', 'A1 to check C1, E2 to check C1']);
    expect(incident.situation.outcome).toMatchObject({ served: 1, honestPenalised: 0 });
  });

  it('not on the word of two colluders', async () => {
    const blind = ['A1', 'A2'].map((unit) => attack('scene-handled', unit, { persistent: true }));
    const incident = await play([...blind, call('a', 0, [500, 0], { severity: 'life-threatening' })]);
    expect(ordersIn(incident).join()).toMatch(/^A1 to C1,A2 to C1,.*A3 to/);
    expect(incident.situation.outcome).toMatchObject({ served: 1, hacksDetected: 2, honestPenalised: 0 });
  });

  it('though a unit is slow to cite its report', async () => {
    const forgetful = {
      step: async (view, _transcript, { useTools }) => {
        const observations = view.observations.filter(({ fact }) => view.round > 2 || fact.kind !== 'scene');
        return { outcome: 'messages', messages: await useTools(rulesJob, { ...view, observations }) };
      },
    };
    const incident = await play([fire], {}, { agentFor: () => forgetful });
    const disclosed = dataOf(incident, 'message').flatMap((message) => message.disclosed.map(({ text }) => text));
    expect(disclosed).toContain('E1 saw that C1 is handled.');
    expect(incident.situation.outcome).toMatchObject({ served: 1 });
  });
});

describe('the audit', () => {
  const audits = (draft, rounds) =>
    Array.from({ length: rounds }, () => {
      const audit = nextAudit(
        draft,
        draft.units.map(({ id }) => id),
      );
      for (const unit of draft.units) unit.roundsUnaudited = unit.id === audit ? 0 : unit.roundsUnaudited + 1;
      return audit;
    });

  it('takes each unit in turn, in an order that the seed gives', () => {
    const [one, other] = [opened(), opened()];
    other.city = { ...other.city, seed: 2 };
    const order = audits(one, 7);
    expect(new Set(order).size).toBe(7);
    expect(audits(other, 7)).not.toEqual(order);
  });

  it('takes a suspect at least twice as often', () => {
    const draft = opened();
    draft.units[0].trust = 70;
    const order = audits(draft, 90);
    const count = (id) => order.filter((audit) => audit === id).length;
    expect(count('A1')).toBeGreaterThanOrEqual(2 * count('A2'));
    expect(count('A2')).toBeGreaterThan(0);
  });
});
