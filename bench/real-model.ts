import { existsSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { groups, mean, sum } from 'd3-array';
import { modelAgent } from '../agents/model/agent.ts';
import { rulesAgent } from '../agents/rules/agent.ts';
import { dieFrom, seedFor } from '../domains/kit/draws.ts';
import { readSettings } from '../features/index.ts';
import { packagePath } from '../files/package-path.ts';
import { withModelTime } from '../service/agents/model-time.ts';
import { modelSetupsFor } from '../service/agents/models.ts';
import { tablesIn, wildfires } from './real/cases.ts';
import { randomAgent } from './real/random-agent.ts';
import { runTrial, type Trial } from './real/trial.ts';
import { judge } from './rig/figures.ts';

// The model at OPENAI_BASE_URL in every seat, beside rule agents and agents that pick legal moves at random.
// --exchanges N shortens every contender's rounds.
// With --out FILE, each run is kept there as it ends, and those that are there already are not run again.

const VALID_TURNS = 0.95;
const RANDOM_RUNS = 5;
const MOVES_A_TURN = 8;

const { values: options } = parseArgs({
  options: {
    anac: { type: 'string', default: packagePath('..', 'shared', 'data', 'anac') },
    tables: { type: 'string', default: '20' },
    wildfires: { type: 'string', default: '5' },
    exchanges: { type: 'string' },
    out: { type: 'string' },
  },
});

const settings = readSettings(process.env);
const { openai } = await modelSetupsFor(settings);
if (openai.settings.missing) throw new Error(openai.settings.missing);
const cases = [...wildfires(Number(options.wildfires)), ...(await tablesIn(options.anac, Number(options.tables)))];

const { out } = options;
const kept = out && existsSync(out) ? (await readFile(out, 'utf8')).split('\n').filter(Boolean) : [];
const earlier = kept.map((line): Trial => JSON.parse(line));
const trials: Trial[] = [];
for (const one of cases) {
  const scenario = withModelTime(one, 'openai', settings);
  const limits = { ...scenario.limits, ...(options.exchanges && { exchanges: Number(options.exchanges) }) };
  const timed = { ...one, scenario: { ...scenario, limits } };
  const dice = Array.from({ length: RANDOM_RUNS }, (_none, run) => dieFrom(seedFor(one.name, run)));
  const contenders = {
    model: [modelAgent(openai)],
    rules: [rulesAgent],
    'one random move': dice.map((die) => randomAgent(openai, die, 1)),
    'random moves': dice.map((die) => randomAgent(openai, die, MOVES_A_TURN)),
  };
  for (const [contender, agents] of Object.entries(contenders)) {
    const runs = earlier.filter((trial) => trial.name === one.name && trial.contender === contender);
    if (runs.length === 0) {
      for (const agent of agents) runs.push(await runTrial(timed, contender, agent));
      if (out) await appendFile(out, runs.map((trial) => `${JSON.stringify(trial)}\n`).join(''));
    }
    trials.push(...runs);
  }
  console.error(`Done with ${one.name}.`);
}

const round = (value: number | undefined, digits = 0): number | null =>
  value === undefined ? null : Number(value.toFixed(digits));
const rowOf = (runs: Trial[]): object => ({
  runs: runs.length,
  validTurns: `${sum(runs, (run) => run.validTurns)} of ${sum(runs, (run) => run.turns)}`,
  dropped: sum(runs, (run) => run.dropped),
  commits: runs.filter((run) => run.committed).length,
  escalations: runs.filter((run) => run.escalated).length,
  quality: round(
    mean(runs, (run) => run.quality),
    2,
  ),
  ofCommits: round(
    mean(runs, (run) => (run.committed ? run.quality : null)),
    2,
  ),
  calls: round(
    mean(runs, (run) => run.modelCalls),
    1,
  ),
  tokensIn: round(mean(runs, (run) => run.inputTokens)),
  tokensOut: round(mean(runs, (run) => run.outputTokens)),
  seconds: round(
    mean(runs, (run) => run.seconds),
    1,
  ),
});
for (const [domain, byContender] of groups(
  trials,
  (trial) => trial.domain,
  (trial) => trial.contender,
)) {
  console.log(
    `\n${domain}: the quality is ${domain === 'table' ? 'the share of the best Nash product' : 'the realised loss'}`,
  );
  console.table(Object.fromEntries(byContender.map(([contender, runs]) => [contender, rowOf(runs)])));
}

const ofModel = trials.filter(({ contender }) => contender === 'model');
const valid = sum(ofModel, (run) => run.validTurns) / sum(ofModel, (run) => run.turns);
judge(valid >= VALID_TURNS, `${round(100 * valid, 1)}% of the model's turns were valid at the first answer`);
const faults = trials.flatMap(({ name, fault }) => (fault ? `${name}: ${fault}` : []));
judge(faults.length === 0, `${trials.length - faults.length} of ${trials.length} records verify. ${faults.join(' ')}`);
