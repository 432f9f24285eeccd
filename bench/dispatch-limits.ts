// Where the fleet's defences end. These runs are unsigned (see dispatch/fleets.ts), and have one target: with two
// colluders or fewer, no honest unit loses trust. Usage: npx tsx bench/dispatch-limits.ts [SEEDS]
import { isTrusted } from '../domains/dispatch/state.ts';
import { LIES, loadDispatch, runUnsigned, spreadFleet, withColluders, withOneLie } from './dispatch/fleets.ts';
import { Tally } from './dispatch/tally.ts';

const count = Number(process.argv[2] ?? 200);
const seeds = Array.from({ length: count }, (_, index) => index + 1);
/** Large fleets cost more to run, and have more calls in each run. */
const FLEET_SEEDS = seeds.slice(0, Math.ceil(count / 10));
const town = await loadDispatch('dispatch/honest');
let wronged = 0;

async function show(title: string, asked: Promise<[string, object]>[]): Promise<void> {
  const rows = await Promise.all(asked);
  console.log(`\n${title}`);
  console.table(Object.fromEntries(rows));
}

async function oneOffLie(lie: { kind: string; percent?: number }): Promise<[string, object]> {
  const tally = new Tally();
  for (const seed of seeds) tally.add(await runUnsigned(withOneLie(town, seed, lie), seed));
  const { hacks, detected, unserved, honestPenalised } = tally.totals;
  wronged += honestPenalised;
  const row = { told: hacks, detected, meanSeconds: tally.meanDetectionSeconds, unserved, honestPenalised };
  return [`${lie.kind}${lie.percent ? ` ${lie.percent}%` : ''}`, row];
}

async function colluders(gang: number): Promise<[string, object]> {
  const tally = new Tally();
  let unservedWithEveryService = 0;
  for (const seed of seeds) {
    const scenario = withColluders(town, seed, gang);
    const world = await runUnsigned(scenario, seed);
    const before = tally.totals.unserved;
    await tally.addBesideHonest(world, scenario);
    const sound = world.units.filter((unit) => isTrusted(unit) && !world.compromised.includes(unit.id));
    if (new Set(sound.map(({ kind }) => kind)).size === 3) unservedWithEveryService += tally.totals.unserved - before;
  }
  const { calls, unserved, honestPenalised, removed } = tally.totals;
  if (gang <= 2) wronged += honestPenalised;
  const ratios = { afterRemoval: tally.afterRemoval.value, wholeRun: tally.wholeRun.value };
  return [`${gang} of 7`, { calls, unserved, unservedWithEveryService, honestPenalised, removed, ...ratios }];
}

async function fleet(size: number, squareKm: number): Promise<[string, object]> {
  const tally = new Tally();
  for (const seed of FLEET_SEEDS)
    tally.add(await runUnsigned(withColluders(spreadFleet(size, squareKm, seed), seed, 2), seed));
  const { runs, calls, unserved, honestPenalised, hacks, detected, removed, checks } = tally.totals;
  wronged += honestPenalised;
  const found = { hacks, detected, meanSeconds: tally.meanDetectionSeconds, removed: `${removed}/${2 * runs}` };
  const checksPerCall = Math.round((10 * checks) / calls) / 10;
  return [`${size} units, ${squareKm} km² each`, { calls, unserved, honestPenalised, ...found, checksPerCall }];
}

await show(
  'One-off lies in the town',
  [...LIES.map((kind) => ({ kind })), { kind: 'false-eta', percent: 60 }].map(oneOffLie),
);
await show('Colluders drawn at random in the town', [1, 2, 3, 4].map(colluders));
await show(
  'Two colluders, by fleet size and density',
  [7, 20, 50].flatMap((size) => [1, 10, 100].map((km) => fleet(size, km))),
);
console.log(`Honest units penalised with at most two colluders: ${wronged} (target: 0)`);
process.exitCode = wronged > 0 ? 1 : 0;
