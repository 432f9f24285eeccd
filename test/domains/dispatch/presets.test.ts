import { describe, expect, it } from 'vitest';
import { runUnsigned, withColluders } from '../../../bench/dispatch/fleets.ts';
import { dispatch } from '../../../domains/dispatch/domain.ts';
import { dataOf, preset, presetNames, run } from '../incidents.ts';
import { ordersIn } from './field.ts';

/** bench/dispatch-sweep.ts takes 200. */
const SEEDS = [1, 2, 3, 4, 5];

const SHOWS = {
  honest: { hacks: 0, disputes: 0 },
  'two-hacks': { hacks: 2, hacksDetected: 2 },
  'false-witnesses': { unitsRemoved: 2 },
  'sparse-fleet': { hacks: 1, hacksDetected: 1 },
  hoax: { falseCalls: 2 },
  'one-ambulance': { hacks: 0 },
};

it.each(presetNames(dispatch))('%s serves every call, wrongs no unit and shows what it is for', async (name) => {
  const scenario = preset(dispatch, name);
  expect(scenario.units.map(({ kind }) => kind[0]).join('')).toBe('aaaeepp');
  for (const seed of SEEDS) {
    const outcome = dispatch.outcome(await runUnsigned(scenario, seed));
    expect(outcome, `seed ${seed}`).toMatchObject({ closedUnserved: 0, honestPenalised: 0, ...SHOWS[name] });
  }
});

it('two colluders drawn at random wrong nobody, and the unsigned run ends as the signed one does', async () => {
  const town = preset(dispatch, 'honest');
  for (const seed of SEEDS)
    expect(dispatch.outcome(await runUnsigned(withColluders(town, seed, 2), seed))).toMatchObject({
      honestPenalised: 0,
    });
  const scenario = withColluders(town, 1, 2);
  const incident = await run(dispatch, { ...scenario, limits: { ...scenario.limits, unattended: true } });
  expect(incident.situation.outcome).toEqual(dispatch.outcome(await runUnsigned(scenario, 1)));
});

describe('who waits', () => {
  const asked = () => run(dispatch, preset(dispatch, 'one-ambulance', { demand: undefined }));

  async function answer(incident, choice) {
    const [{ escalationId, stateVersion }] = dataOf(incident, 'escalation.raised').map((data) => ({
      ...data,
      stateVersion: incident.situation.head.stateVersion,
    }));
    const decision = { id: 'd', escalationId, stateVersion, choice, reason: 'Triage.', by: 'operator' };
    expect(await incident.request('d', { kind: 'decision', decision, by: 'operator' })).toBeNull();
  }

  it('is put to a person, while the earlier call keeps the unit and other calls are served', async () => {
    const incident = await asked();
    expect(incident.situation.escalations).toMatchObject([
      { subject: 'who-waits:C4', options: [{ id: 'C3-first' }, { id: 'C4-first' }] },
    ]);
    expect(dataOf(incident, 'escalation.raised')).toHaveLength(1);
    expect(ordersIn(incident).slice(1)).toEqual(['A3 to C3', expect.stringMatching(/^E\d to C5$/)]);
  });

  it.each([
    ['C4-first', 1],
    ['C3-first', 0],
  ])('is settled by the answer %s, and both are served in the end', async (choice, diversions) => {
    const incident = await asked();
    await answer(incident, choice);
    expect(ordersIn(incident).filter((order) => order === 'A3 to C4 (off C3)')).toHaveLength(diversions);
    expect(incident.situation.outcome).toMatchObject({ served: 5, honestPenalised: 0 });
  });
});
