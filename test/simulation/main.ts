import { Command, InvalidArgumentError } from 'commander';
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

let failed = 0;
let total = 0;
for (let seed = from; seed < from + seeds; seed++) {
  const { problems, entries } = await simulate(seed);
  total += entries.length;
  if (problems.length === 0) continue;
  failed += 1;
  console.log(`Seed ${seed} failed. To repeat it: npm run simulate -- --seeds 1 --from ${seed}`);
  for (const problem of problems.slice(0, 5)) console.log(`  ${problem}`);
}
console.log(`${seeds} seeds from ${from}, ${total} entries, ${failed} failed.`);
process.exitCode = failed > 0 ? 1 : 0;
