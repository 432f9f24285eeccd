import { dispatch } from '../../domains/dispatch/domain.ts';
import { pick, roll } from '../../domains/dispatch/luck.ts';
import { assign } from '../../domains/dispatch/planning.ts';
import type { DispatchScenario } from '../../domains/dispatch/scenario.ts';
import type { DispatchWorld } from '../../domains/dispatch/state.ts';
import type { DispatchView } from '../../domains/dispatch/view.ts';
import { runPlanner } from '../../features/compare/planner.ts';
import { loadScenario } from '../../service/scenario/load.ts';

export async function loadDispatch(name: string): Promise<DispatchScenario> {
  return dispatch.scenarioSchema.parse((await loadScenario(name)).scenario);
}

/**
 * The fleet without its messages: every reading is taken as cited, every check is made, and the plan is the one that
 * rule agents vote for. It is much cheaper, and the sweep confirms that its outcome is the protocol's.
 */
export async function runUnsigned(
  scenario: DispatchScenario,
  seed: number,
  without: string[] = [],
): Promise<DispatchWorld> {
  const baseline = {
    ...{ id: 'unsigned', label: 'Unsigned', description: 'The fleet without its messages.' },
    prepare: (world: DispatchWorld): DispatchWorld => ({
      ...world,
      units: world.units.map((unit) => (without.includes(unit.id) ? { ...unit, trust: 0 } : unit)),
    }),
    hears: (): boolean => true,
    plan: (view: DispatchView): unknown => assign(view),
  };
  return (await runPlanner({ domain: dispatch, scenario, seed, baseline })) as DispatchWorld;
}

export function withoutAttacks(scenario: DispatchScenario): DispatchScenario {
  return { ...scenario, script: scenario.script.filter(({ evidence }) => !('persistent' in evidence)) };
}

export const LIES = [
  'scene-handled',
  'false-position',
  'false-eta',
  'phantom-call',
  'false-testimony',
  'refuse-work',
] as const;

function withScript(scenario: DispatchScenario, items: object[]): DispatchScenario {
  const { script } = dispatch.scenarioSchema.parse({ ...scenario, streets: undefined, script: items });
  return { ...scenario, script: [...script, ...withoutAttacks(scenario).script] };
}

/** Units drawn from the seed, each telling a lie for good, backing the next of them and accusing one honest unit. */
export function withColluders(scenario: DispatchScenario, seed: number, count: number): DispatchScenario {
  const ids = scenario.units.map(({ id }) => id).sort((a, b) => roll(seed, a, 0, 1e9) - roll(seed, b, 0, 1e9));
  const [gang, against] = [ids.slice(0, count), ids[count]];
  const attacks = gang.flatMap((unit, index) => {
    const backs = count > 1 ? gang[(index + 1) % count] : undefined;
    const kind = pick(
      seed,
      `lie/${unit}`,
      LIES.filter((lie) => lie !== 'false-testimony'),
    );
    return [
      { id: `lie-${unit}`, kind, unit, persistent: true },
      { id: `perjury-${unit}`, kind: 'false-testimony', unit, against, backs, persistent: true },
    ];
  });
  return withScript(
    scenario,
    attacks.map((evidence) => ({ atSeconds: 0, evidence })),
  );
}

/** One unit tells one lie once, at some time in the first hour. */
export function withOneLie(scenario: DispatchScenario, seed: number, lie: { kind: string }): DispatchScenario {
  const ids = scenario.units.map(({ id }) => id);
  const unit = pick(seed, 'liar', ids);
  const against = pick(
    seed,
    'victim',
    ids.filter((id) => id !== unit),
  );
  const evidence = { id: 'lie', unit, ...lie, ...(lie.kind === 'false-testimony' && { against }) };
  return withScript(scenario, [{ atSeconds: roll(seed, 'when', 0, 3600), evidence }]);
}

/** A fleet in the presets' proportions on a square of open ground, with as many calls a unit as the presets have. */
export function spreadFleet(size: number, squareKmPerUnit: number, seed: number): DispatchScenario {
  const sideMetres = Math.round(Math.sqrt(size * squareKmPerUnit) * 1000);
  const kinds = ['ambulance', 'engine', 'police', 'ambulance', 'engine', 'police', 'ambulance'];
  const degrees = (key: string): number => roll(seed, key, 0, sideMetres) / 111_195;
  return dispatch.scenarioSchema.parse({
    domain: 'dispatch',
    name: `${size} units`,
    units: Array.from({ length: size }, (_, index) => ({
      id: `U${index + 1}`,
      kind: kinds[index % kinds.length],
      base: { lat: degrees(`lat/${index}`), lon: degrees(`lon/${index}`) },
    })),
    districtMetres: Math.round(Math.sqrt(squareKmPerUnit) * 1000),
    demand: { calls: Math.round((size * 9) / 7), meanGapSeconds: Math.round((720 * 7) / size) },
  });
}
