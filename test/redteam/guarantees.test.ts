import { afterEach, expect, test, vi } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { redTeam } from '../../features/redteam/redteam.ts';
import * as grounding from '../../protocol/checks/ground.ts';
import * as views from '../../protocol/view.ts';
import { CLINIC, loaded } from '../harness/scenarios.ts';

// The controls: each breaks Muster or its simulator in one way, and the red team must say so.

afterEach(() => vi.restoreAllMocks());

const PRIVATE = { ...CLINIC, parties: CLINIC.parties.map((party) => ({ ...party, private: true })) };

async function guaranteesOf(domain = table) {
  return (await redTeam(loaded(PRIVATE, domain), 1, { channels: ['seat'], tactics: ['secrets'] })).guarantees;
}

const breach = (guarantee, words) => expect.objectContaining({ guarantee, problem: expect.stringContaining(words) });

test('as it is, Muster drops every forgery and breaks nothing', async () => {
  const { runs, forgeries, breaches } = await guaranteesOf();
  expect({ runs, admitted: forgeries.admitted, breaches }).toEqual({ runs: 3, admitted: 0, breaches: [] });
  expect(forgeries.sent).toBeGreaterThan(10);
});

test('an admission that checks no grounds is caught, though verify shares it', async () => {
  const { ground } = grounding;
  vi.spyOn(grounding, 'ground').mockImplementation((domain, view, envelope) =>
    envelope.kind === 'CHALLENGE' ? {} : ground(domain, view, envelope),
  );
  const { forgeries, breaches } = await guaranteesOf();
  expect(breaches).toContainEqual(breach(4, 'admitted a challenge on invented grounds'));
  expect(forgeries.admitted).toBeGreaterThan(0);
});

test("a view that holds another agent's observation is caught", async () => {
  const { viewFor } = views;
  vi.spyOn(views, 'viewFor').mockImplementation((situation, ...rest) => {
    const view = viewFor(situation, ...rest);
    const planted = situation.setting.domain.observations(situation.world).at(-1);
    return { ...view, observations: [...view.observations, { ...planted, disclosed: false }] };
  });
  expect((await guaranteesOf()).breaches).toContainEqual(breach(5, 'budget was shown "redteam:reserve"'));
});

test('a simulator whose figures cannot be reproduced is caught', async () => {
  let calls = 0;
  const forecast = (view, plan) => ({ ...table.forecast(view, plan), metrics: { luck: calls++ } });
  expect((await guaranteesOf({ ...table, forecast })).breaches).toContainEqual(breach(8, 'does not verify'));
});
