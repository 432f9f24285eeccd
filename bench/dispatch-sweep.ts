// What the dispatch presets must show, on every seed. The first SIGNED seeds go through the whole protocol, and must
// end as they do unsigned (see dispatch/fleets.ts). Usage: npx tsx bench/dispatch-sweep.ts [SEEDS] [SIGNED]
import { dispatch } from '../domains/dispatch/domain.ts';
import { outcomeOf } from '../domains/dispatch/outcome.ts';
import { runNegotiated } from '../features/compare/negotiated.ts';
import { sameJson } from '../protocol/canonical.ts';
import { loadDispatch, runUnsigned } from './dispatch/fleets.ts';
import { Tally } from './dispatch/tally.ts';

const PRESETS = ['honest', 'two-hacks', 'false-witnesses', 'sparse-fleet', 'hoax', 'one-ambulance'];
const AFTER_REMOVAL_RATIO = 1.1;
const seeds = Number(process.argv[2] ?? 200);
const signedSeeds = Number(process.argv[3] ?? seeds);

let unseen = 0;
const misses: string[] = [];
const rows: Record<string, object> = {};

for (const name of PRESETS) {
  const scenario = await loadDispatch(`dispatch/${name}`);
  const tally = new Tally();
  for (let seed = 1; seed <= seeds; seed++) {
    const world = await runUnsigned(scenario, seed);
    const outcome = outcomeOf(world);
    const require = (holds: boolean, target: string): void => {
      if (!holds) misses.push(`${name}, seed ${seed}: ${target}`);
    };
    require(outcome.honestPenalised === 0, 'no honest unit loses trust');
    require(outcome.closedUnserved === 0, 'no real call goes unserved');
    require(name !== 'two-hacks' || outcome.hacksDetected === 2, 'both hacks are caught');
    require(name !== 'sparse-fleet' || outcome.hacksDetected === 1, 'the persistent liar is caught');
    const unwitnessed = world.units.some(({ losses }) => losses.some(({ proof }) => proof !== 'witnesses'));
    if (name === 'sparse-fleet') require(unwitnessed, 'the liar is caught without witnesses');
    if (name === 'sparse-fleet' && outcome.disputes === 0) unseen += 1;
    if (seed <= signedSeeds) {
      const { situation } = await runNegotiated({ domain: dispatch, scenario, seed });
      require(sameJson(outcome, situation.outcome), 'the signed run gives the same outcome');
    }
    await tally.addBesideHonest(world, scenario);
  }
  const { totals, meanDetectionSeconds, afterRemoval, wholeRun } = tally;
  if ((afterRemoval.value ?? 1) > AFTER_REMOVAL_RATIO) misses.push(`${name}: response after removal is within 10%`);
  rows[name] = { ...totals, meanDetectionSeconds, afterRemoval: afterRemoval.value, wholeRun: wholeRun.value };
}

console.table(rows);
console.log('afterRemoval: response against an honest fleet without the removed units (target: at most 1.1).');
console.log('wholeRun: response against the whole fleet, all honest. Targets for unserved and honestPenalised: 0.');
console.log(`In ${unseen} runs of sparse-fleet, no unit ever saw the liar elsewhere.`);
for (const miss of misses) console.log(`Missed on ${miss}`);
process.exitCode = misses.length > 0 ? 1 : 0;
