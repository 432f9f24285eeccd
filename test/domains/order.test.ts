import { expect, test } from 'vitest';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { ship } from '../../domains/ship/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { defineDomain, z } from '../../sdk/index.ts';
import { dataOf, preset, run } from './incidents.ts';

const plansOf = (incident) => dataOf(incident, 'plan.committed').map(({ plan }) => plan);

test.each([
  ['wind-shift', wildfire],
  ['flood-and-fire', ship],
])('%s commits the same plans with its agents in the opposite order', async (name, domain) => {
  const agenda = (view) => {
    const given = domain.agenda(view);
    return given && { ...given, voters: given.voters.toReversed() };
  };
  const reversed = { ...domain, agenda, roster: (scenario) => domain.roster(scenario).toReversed() };
  const plans = plansOf(await run(domain, preset(domain, name)));
  expect(plans.length).toBeGreaterThan(1);
  expect(plansOf(await run(reversed, preset(domain, name)))).toEqual(plans);
});

test.each(['honest', 'one-ambulance', 'two-hacks'])(
  '%s sends the same units with the fleet in the opposite order',
  async (name) => {
    const scenario = preset(dispatch, name, { limits: { unattended: true } });
    const plans = plansOf(await run(dispatch, scenario));
    expect(plans.length).toBeGreaterThan(1);
    expect(plansOf(await run(dispatch, { ...scenario, units: scenario.units.toReversed() }))).toEqual(plans);
  },
);

/** One team gets the prize, and its plan names that team. Everyone is content with any winner, but prefers to win. */
const prize = defineDomain({
  id: 'prize',
  version: '1',
  scenario: { teams: z.array(z.object({ id: z.string(), worth: z.number() })) },
  evidence: z.object({ id: z.string(), kind: z.literal('none') }),
  plan: z.object({ winner: z.string() }),
  roster: ({ teams }) => teams.map(({ id }) => ({ id, name: id, objective: 'Win.' })),
  open: ({ teams }) => ({ teams }),
  applyEvidence: () => ({ result: 'noted', reason: 'Nothing changes.' }),
  commit: (world) => world,
  outcome: () => ({}),
  publicView: (world) => world,
  observations: () => [],
  withObservations: (view) => view,
  agenda: ({ teams }) => ({ voters: teams.map(({ id }) => ({ id, weight: 1 })), rule: 'unanimous', maxExchanges: 4 }),
  forecast: ({ teams }, { winner }) => ({
    violations: [],
    metrics: {},
    targets: teams.map(({ id, worth }) => ({
      ...{ id, label: id, agent: id, better: 'higher', aspiration: 0, floor: 0, hard: true },
      value: id === winner ? worth : 0,
    })),
  }),
  hold: () => ({ winner: '' }),
  search: (_view, { agent }) => [{ winner: agent }],
});

test("in a user's domain whose plans name the agents, the same agent wins under any name and in any place", async () => {
  const winners = [];
  for (const [ids, worths] of [
    ['abc', [3, 5, 7]],
    ['abc', [7, 3, 5]],
    ['zyx', [5, 7, 3]],
    ['qrp', [7, 5, 3]],
  ]) {
    const teams = [...ids].map((id, at) => ({ id, worth: worths[at] }));
    const [{ winner }] = plansOf(
      await run(prize, prize.scenarioSchema.parse({ domain: 'prize', name: 'A prize', teams })),
    );
    winners.push(teams.find(({ id }) => id === winner).worth);
  }
  expect(new Set(winners).size).toBe(1);
});
