import { expect, it } from 'vitest';
import { abridge, worldRows } from '../../agents/model/world.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { table } from '../../domains/table/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { readSettings } from '../../features/index.ts';
import { modelAgentsFor } from '../../service/agents/models.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { preset, presetNames } from '../domains/incidents.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { modelServer } from '../harness/model-server.ts';
import { loaded } from '../harness/scenarios.ts';

const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

it.each(BUILT_IN_DOMAINS.map((domain) => [domain.id, domain]))(
  '%s describes all that its plans name',
  async (_id, domain) => {
    const names = presetNames(domain);
    const scenario = preset(domain, names.find((name) => /normal|honest/.test(name)) ?? names[0]);
    const views = new Map();
    const watching = {
      step(view, ...rest) {
        views.set(view.round, view.world);
        return rulesAgent.step(view, ...rest);
      },
    };
    const limits = { ...scenario.limits, rounds: 2 };
    const { entries } = await new InProcessIncident({
      domain,
      scenario: { ...scenario, limits },
      agentFor: () => watching,
    }).run();

    const proposals = entries.filter(({ type, data }) => type === 'message' && data.envelope.plan);
    expect(proposals.length).toBeGreaterThan(0);
    const keywords = JSON.stringify(domain.planSchema.toJSONSchema());
    for (const { round, data } of proposals) {
      const text = domain.describeView(views.get(round));
      expect(
        stringsIn(data.envelope.plan).filter((name) => !text.includes(name) && !keywords.includes(`"${name}"`)),
      ).toEqual([]);
      expect(text).not.toMatch(/undefined|NaN|\[object/);
      expect(text.length).toBeLessThan(4_000);
    }
  },
);

it('a wildfire says where the fire is, what is closed, and how far the orders have got', () => {
  const plan = {
    orders: [
      {
        unit: 'bus',
        trips: [
          { to: 'hamlet', via: ['lane'] },
          { to: 'hall', via: ['lane'] },
        ],
      },
    ],
  };
  const underWay = wildfire.advance(
    wildfire.commit(wildfire.open(loaded(HAMLET, wildfire).scenario, 1), plan),
    9 * 60,
    [],
  );
  const { world } = wildfire.applyEvidence(underWay, { id: 'e', kind: 'road-closed', road: 'lane' });
  const text = wildfire.describeView(wildfire.publicView(world));
  expect(text).toMatch(
    /^Minute 9 of 30.*hamlet \(4,1\) 0 waiting, fire 4 cells off.*10 aboard.*lane hall~hamlet 5 CLOSED.*: #\.{7} \.{8}$/s,
  );
  expect(text).not.toContain('7919');
});

it('a wildfire decision takes 9 calls and 30,000 input tokens at most', async () => {
  const model = await modelServer();
  const { claude } = await modelAgentsFor(readSettings(model.env));
  const { entries } = await new InProcessIncident({
    domain: wildfire,
    scenario: preset(wildfire, 'normal'),
    agentFor: () => claude,
  }).run();
  const counts = model.requests.flatMap(({ usage: { output_tokens: _output, ...input } }) => Object.values(input));
  expect(entries.filter(({ type }) => type === 'plan.committed')).toHaveLength(1);
  expect(model.requests.length).toBeLessThanOrEqual(9);
  expect(counts.reduce((sum, count) => sum + count)).toBeLessThanOrEqual(30_000);
});

it('a description that is too long says what it has lost', () => {
  const rows = worldRows({ ...table, describeView: () => `${'x'.repeat(99)}\n`.repeat(200) }, {});
  expect([rows.length, rows.at(-1)]).toEqual([123, '… 78 more lines']);
});

it('a domain with no description shows its view, whole if it is small, and within a bound if not', () => {
  const small = { map: '.#'.repeat(407), heights: Array(100).fill(3) };
  expect(worldRows({ ...table, describeView: undefined }, small)).toEqual([small]);

  const units = Array.from({ length: 5_000 }, (_none, id) => ({ id, log: Array(50).fill('Arrived at the scene.') }));
  const shown = JSON.stringify(abridge({ units, grid: Array(900).fill(0) }));
  expect(shown.length).toBeLessThanOrEqual(6_000);
  expect(shown).toMatch(/"columns":\["id","log"\].*… 49\d\d more.*"grid":\[0,0,.*… 8\d\d more/);
});
