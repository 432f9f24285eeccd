import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { packagePath } from '../files/package-path.ts';

// `npm run bench -- NAME…` runs the named scripts of this folder, one after another. With no name, it runs those that
// measure speed against a target.

const SPEED = [
  'forecast',
  'cold-start',
  'large-table',
  'import-firms',
  'model-budget',
  'round',
  'slow-model',
  'interruptions',
  'overhead',
  'judge-delay',
  'dispatch-day',
  'scale',
  'idle',
  'fork',
  'api',
  'console',
];

const known = readdirSync(packagePath('bench')).flatMap((file) => file.match(/^(?!main\.)(.+)\.ts$/)?.[1] ?? []);
const asked = process.argv.length > 2 ? process.argv.slice(2) : SPEED;
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose among: ${known.join(', ')}.`);
  process.exit(2);
}

const missed = asked.filter((name) => {
  console.log(`\n== ${name}`);
  const script = packagePath('bench', `${name}.ts`);
  return spawnSync(process.execPath, ['--import', 'tsx', script], { stdio: 'inherit' }).status !== 0;
});
console.log(missed.length > 0 ? `\nMissed a target, or failed: ${missed.join(', ')}.` : '\nEvery target was met.');
if (missed.length > 0) process.exitCode = 1;
