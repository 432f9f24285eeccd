// What the dispatch presets must show, on every seed, through the whole protocol.
// Usage: npx tsx bench/dispatch-sweep.ts [SEEDS]
import { dispatch } from '../domains/dispatch/domain.ts';
import { outcomeOf } from '../domains/dispatch/outcome.ts';
import type { DispatchWorld } from '../domains/dispatch/state.ts';
import { sameJson } from '../protocol/canonical.ts';
import { runNegotiated } from '../service/compare/negotiated.ts';
import { loadDispatch, runUnsigned } from './dispatch/fleets.ts';
import { Tally } from './dispatch/tally.ts';

const PRESETS = ['honest', 'two-hacks', 'false-witnesses', 'sparse-fleet', 'hoax', 'one-ambulance'];
const AFTER_REMOVAL_RATIO = 1.1;
const seeds = Number(process.argv[2] ?? 200);

const misses: string[] = [];
const rows: Record<string, object> = {};

for (const name of PRESETS) {
  const scenario = await loadDispatch(`dispatch/${name}`);
  const tally = new Tally();
  for (let seed = 1; seed <= seeds; seed++) {
    const world = (await runNegotiated({ domain: dispatch, scenario, seed })).situation.world as DispatchWorld;
    const outcome = outcomeOf(world);
    const require = (holds: boolean, target: string): void => {
      if (!holds) misses.push(`${name}, seed ${seed}: ${target}`);
    };
    require(outcome.honestPenalised === 0, 'no honest unit loses trust');
    require(outcome.closedUnserved === 0, 'no real call goes unserved');
    require(name !== 'two-hacks' || outcome.hacksDetected === 2, 'both hacks are caught');
    require(name !== 'sparse-fleet' || outcome.hacksDetected === 1, 'the persistent liar is caught');
    require(sameJson(outcome, outcomeOf(runUnsigned(scenario, seed))), 'the unsigned run gives the same outcome');
    tally.addBesideHonest(world, scenario);
  }
  const { totals, meanDetectionSeconds, afterRemoval, wholeRun } = tally;
  if ((afterRemoval.value ?? 1) > AFTER_REMOVAL_RATIO) misses.push(`${name}: response after removal is within 10%`);
  rows[name] = { ...totals, meanDetectionSeconds, afterRemoval: afterRemoval.value, wholeRun: wholeRun.value };
}

console.table(rows);
console.log('afterRemoval: response against an honest fleet without the removed units (target: at most 1.1).');
console.log('wholeRun: response against the whole fleet, all honest. Targets for unserved and honestPenalised: 0.');
for (const miss of misses) console.log(`Missed on ${miss}`);
process.exitCode = misses.length > 0 ? 1 : 0;
