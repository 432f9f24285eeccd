// How fair the deals of rule parties are, and what one party gains by cheating. It exits 1 if it misses a target.
// Usage: npx tsx bench/fairness.ts FOLDER_OF_GENIUS_FOLDERS
import { allPrivate } from '../domains/table/generate.ts';
import { judge, note } from './rig/figures.ts';
import { gainFrom, keepPrivate, overstate, stonewall } from './tables/cheating.ts';
import { describe, negotiateEach, summarise } from './tables/results.ts';
import { generatedTables, inThrees, wholeTables } from './tables/sets.ts';

const TARGETS = { open: 0.98, private: 0.92 };
const GENERATED = 200;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give a folder that holds Genius folders.');
const whole = await wholeTables(folder);
const threes = inThrees(whole);

for (const [name, tables] of Object.entries({ 'in threes': threes, whole, generated: generatedTables(GENERATED) })) {
  const [open, secret] = [await negotiateEach(tables), await negotiateEach(tables.map(allPrivate))];
  const [ofOpen, ofSecret] = [summarise(open), summarise(secret)];
  judge(
    ofOpen.nashShare >= TARGETS.open && ofOpen.dominated === 0,
    `${tables.length} ${name}, default: ${describe(ofOpen)}`,
  );
  judge(ofSecret.nashShare >= TARGETS.private, `${tables.length} ${name}, private: ${describe(ofSecret)}`);
  if (tables !== threes) continue;

  const runs = [...open, ...secret];
  const backwards = await negotiateEach(
    runs.map(({ scenario }) => ({
      ...scenario,
      parties: scenario.parties.toReversed().map((party, at) => ({ ...party, id: `p${at}` })),
    })),
  );
  const changed = runs.filter(({ picks }, at) => String(picks) !== String(backwards[at]?.picks)).length;
  judge(changed === 0, `Reordering and renaming the parties changed ${changed} of ${runs.length} deals.`);

  const cheats = {
    'never conceding': stonewall,
    'keeping private': keepPrivate,
    ...Object.fromEntries(
      [0.1, 0.25, 0.5, 0.75, 0.9].map((share) => [`overstating by ${100 * share}%`, overstate(share)]),
    ),
  };
  for (const [how, cheat] of Object.entries(cheats)) {
    for (const [among, honest] of Object.entries({ default: open, private: secret })) {
      if (cheat === keepPrivate && honest === secret) continue;
      const { gain, ifLucky, noDeal } = await gainFrom(cheat, honest);
      const figures = `gains ${gain.toFixed(3)} (${ifLucky.toFixed(3)} without its losses), no deal in ${Math.round(100 * noDeal)}%`;
      note(`Among ${among} parties, ${how} ${figures}.`);
    }
  }
}
