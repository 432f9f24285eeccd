import { Command, InvalidArgumentError } from 'commander';
import { rememberSignatures } from './signatures.ts';
import { simulate } from './simulate.ts';

function wholeNumber(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const { seeds, from } = new Command('npm run simulate --')
  .description('Runs the protocol under seeded faults and checks each record.')
  .option('--seeds <count>', 'how many seeds to run', wholeNumber, 1000)
  .option('--from <seed>', 'the first seed', wholeNumber, 1)
  .parse()
  .opts();

rememberSignatures();
const byWorld = {};
const all = {};
for (let seed = from; seed < from + seeds; seed++) {
  const { world, incidents, entries, problems } = await simulate(seed);
  const sum = (name) => incidents.reduce((total, { deployment }) => total + deployment[name], 0);
  const counts = {
    seeds: 1,
    entries: entries.length,
    resumes: sum('resumes'),
    rollovers: sum('rollovers'),
    'clock ticks': sum('ticks'),
    forks: incidents.length - 1,
    failed: Number(problems.length > 0),
  };
  byWorld[world] ??= {};
  for (const row of [byWorld[world], all])
    for (const [name, count] of Object.entries(counts)) row[name] = (row[name] ?? 0) + count;
  if (problems.length === 0) continue;
  console.log(`Seed ${seed} failed. To repeat it: npm run simulate -- --seeds 1 --from ${seed}`);
  for (const problem of problems.slice(0, 5)) console.log(`  ${problem}`);
}
const { user, system } = process.cpuUsage();
console.table({ ...byWorld, all });
console.log(
  `${seeds} seeds from ${from}, in ${Math.round((user + system) / 1e6)} s of CPU. ${all.failed ?? 0} failed.`,
);
process.exitCode = all.failed > 0 ? 1 : 0;
