import assert from 'node:assert/strict';
import fc from 'fast-check';
import { verifyRecord } from '../../features/records.ts';
import { canonical } from '../../protocol/canonical.ts';
import type { Domain, Observation, Route } from '../../protocol/domain.ts';
import { forecastSchema } from '../../protocol/forecast.ts';
import { anyPlan } from './any-plan.ts';
import { frozen, type Specimen } from './specimen.ts';

const RANDOM_PLANS = 200;

const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

function viewOf(domain: Domain, world: unknown, knows = (_observation: Observation): boolean => true): unknown {
  return frozen(domain.withObservations(domain.publicView(world), domain.observations(world).filter(knows)));
}

/** What the protocol takes for granted of every domain. Each throws if it does not hold. */
export const DOMAIN_CHECKS: Record<string, (specimen: Specimen) => void> = {
  'its record verifies, and no turn fails'({ domain, incident }) {
    const { error, forecasts } = verifyRecord(incident.exportRecord(), { domains: [domain] });
    assert.deepEqual({ error, forecasts }, { error: null, forecasts: 'reproduced' });
    assert.deepEqual(
      incident.entries.filter(({ type }) => type === 'turn.failed'),
      [],
    );
  },

  'the scenario that a record stores parses to itself'({ domain, scenario }) {
    assert.equal(canonical(domain.scenarioSchema.parse(copy(scenario))), canonical(scenario));
  },

  'worlds are plain JSON'({ worlds }) {
    const requirePlain = (_key: string, value: unknown): unknown => {
      const plain = typeof value !== 'object' || value === null || Array.isArray(value) || value.constructor === Object;
      assert(plain && (typeof value !== 'number' || Number.isFinite(value)), `${value} does not survive JSON`);
      return value;
    };
    for (const world of worlds)
      JSON.stringify(world, function (this: Record<string, unknown>, key) {
        return requirePlain(key, this[key]);
      });
  },

  'methods change no argument, and give the same on a copy'({ domain, scenario, worlds, plans }) {
    const everything = (world: unknown): string => {
      const view = viewOf(domain, world);
      const plan = plans.find((one) => domain.forecast(view, one).violations.length === 0) ?? domain.hold(view);
      const end = domain.advance(frozen(domain.commit(world, plan)), domain.endSeconds(world), []);
      return canonical([
        scenario.script.slice(0, 5).map(({ evidence }) => domain.applyEvidence(world, evidence)),
        [domain.agenda(view), domain.forecast(view, plan), domain.describePlan(view, plan), domain.proveNoPlan?.(view)],
        [end, domain.outcome(end), domain.picture?.(world, view, plan)],
        domain.describeView?.(frozen(domain.publicView(world))),
      ]);
    };
    assert.equal(canonical(domain.open(scenario, scenario.seed)), canonical(worlds[0]));
    for (const world of worlds) assert.equal(everything(copy(world)), everything(world));
  },

  'hold is feasible on every view'({ domain, worlds }) {
    for (const view of worlds.flatMap((world) => [viewOf(domain, world), viewOf(domain, world, () => false)])) {
      assert.deepEqual(domain.forecast(view, domain.hold(view)).violations, []);
    }
  },

  'search gives feasible plans, and the same ones again'({ domain, worlds }) {
    const found = worlds.flatMap((world) => {
      const agent = domain.agenda(domain.publicView(world))?.voters[0]?.id;
      return agent === undefined ? [] : [{ agent, view: viewOf(domain, world, ({ owner }) => owner === agent) }];
    })[0];
    if (!found) return;
    const search = (view: unknown): unknown[] => {
      const findRoutes = (from: string, to: string): Route[] => domain.findRoutes?.(view, from, to) ?? [];
      return domain.search(view, { agent: found.agent, concession: 1, findRoutes });
    };
    const plans = search(found.view);
    assert(plans.length > 0, `the search finds nothing for ${found.agent}`);
    for (const plan of plans)
      assert.deepEqual(domain.forecast(found.view, domain.planSchema.parse(plan)).violations, []);
    assert.equal(canonical(search(copy(found.view))), canonical(plans));
  },

  'any plan that fits the schema has one normal form and a forecast, and can be committed if feasible'(specimen) {
    const { domain, worlds, plans } = specimen;
    const property = fc.property(fc.nat(worlds.length - 1), anyPlan(domain, plans), (index, written) => {
      const parsed = domain.planSchema.safeParse(written);
      fc.pre(parsed.success);
      const world = worlds[index];
      const view = viewOf(domain, world);
      const plan = domain.normalise(view, parsed.data);
      assert.equal(canonical(domain.normalise(view, domain.planSchema.parse(plan))), canonical(plan));
      assert.equal(canonical(domain.normalise(domain.publicView(world), parsed.data)), canonical(plan));
      forecastSchema.parse(domain.forecast(view, parsed.data));
      assert.match(domain.describePlan(view, plan), /^.+$/);
      if (forecastSchema.parse(domain.forecast(view, plan)).violations.length > 0) return;
      domain.outcome(domain.advance(domain.commit(world, plan), domain.endSeconds(world), []));
    });
    fc.assert(property, { seed: 1, numRuns: RANDOM_PLANS, includeErrorInReport: true });
  },

  'the public view holds no observation'({ domain, worlds }) {
    for (const world of worlds) {
      const shown = canonical(domain.publicView(world));
      for (const { id, text, fact } of domain.observations(world)) {
        // A bare number or word could be there by chance.
        const secrets = typeof fact === 'object' && fact !== null ? [id, text, fact] : [id, text];
        assert(!secrets.some((secret) => shown.includes(canonical(secret))), `it shows observation ${id}`);
      }
    }
  },
};
