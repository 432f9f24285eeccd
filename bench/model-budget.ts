import type { Agent } from '../agents/agent.ts';
import { rulesAgent } from '../agents/rules/agent.ts';
import { readSettings } from '../features/index.ts';
import { modelAgentsFor } from '../service/agents/models.ts';
import { InProcessIncident } from '../service/in-process/incident.ts';
import { loadScenario } from '../service/scenario/load.ts';
import { startModelServer } from '../test/harness/model-server.ts';
import { BYTES_PER_TOKEN, TOOL_PREAMBLE_TOKENS } from '../test/harness/model-tokens.ts';

// What one wildfire decision costs with Claude agents, through the real SDK, against a loopback model that chooses from
// what its prompt offers. The baseline is the number of turns that rule-based agents take on the same seeds.

const PRESETS = ['normal', 'wind-shift', 'road-closure', 'compound-failure'];
const SEEDS = [1, 2, 3];
const TARGET = { calls: 9, inSequence: 4, inputTokens: 30_000 };

type Cost = typeof TARGET & { outcome: string };

/** The cost of each round. A chain of calls is as long as each exchange's longest turn, added up. */
async function roundsOf(preset: string, seed: number, agent: Agent): Promise<Cost[]> {
  const steps: { round: number; depth: string; inputTokens: number }[] = [];
  const counted: Agent = {
    async step(view, transcript, context) {
      const step = await agent.step(view, transcript, context);
      const depth = `${view.exchange}.${transcript.length}`;
      steps.push({ round: view.round, depth, inputTokens: step.usage?.inputTokens ?? 0 });
      return step;
    },
  };
  const loaded = await loadScenario(`wildfire/${preset}`);
  const { entries } = await new InProcessIncident({ ...loaded, seed, agentFor: () => counted }).run();
  return entries.flatMap((entry) => {
    if (entry.type !== 'round.ended') return [];
    const own = steps.filter(({ round }) => round === entry.round);
    return {
      outcome: entry.data.outcome,
      calls: own.length,
      inSequence: new Set(own.map(({ depth }) => depth)).size,
      inputTokens: own.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
    };
  });
}

const server = await startModelServer();
const { claude } = await modelAgentsFor(readSettings(server.env));
const most = (costs: Cost[], field: keyof typeof TARGET): number => Math.max(0, ...costs.map((cost) => cost[field]));
const committed = (costs: Cost[]): number => costs.filter(({ outcome }) => outcome === 'committed').length;
const table: Record<string, object> = {};
for (const preset of PRESETS) {
  const [costs, baseline]: [Cost[], Cost[]] = [[], []];
  for (const seed of SEEDS) {
    costs.push(...(await roundsOf(preset, seed, claude)));
    baseline.push(...(await roundsOf(preset, seed, rulesAgent)));
  }
  const worst = {
    calls: most(costs, 'calls'),
    inSequence: most(costs, 'inSequence'),
    inputTokens: most(costs, 'inputTokens'),
  };
  const rules = { rulesCommitted: committed(baseline), rulesTurns: most(baseline, 'calls') };
  table[preset] = { rounds: costs.length, committed: committed(costs), ...worst, ...rules };
  const over =
    worst.calls > TARGET.calls || worst.inSequence > TARGET.inSequence || worst.inputTokens > TARGET.inputTokens;
  // A decision is not cheap if it was never reached.
  if (over || committed(costs) < rules.rulesCommitted) process.exitCode = 1;
}
await server.close();

const total = (field: string): number => server.requests.reduce((sum, { usage }) => sum + usage[field], 0);
const read = total('cache_read_input_tokens');
const input = read + total('cache_creation_input_tokens') + total('input_tokens');
const cheap = server.requests.filter(({ body }) => body.model.includes('haiku')).length;
console.log(`The dearest round of each preset, over ${SEEDS.length} seeds:`);
console.table({ ...table, target: TARGET });
console.log(`Read from the cache: ${Math.round((100 * read) / input)}% of the input tokens`);
console.log(`Made with the cheaper model: ${cheap} of ${server.requests.length} calls`);
console.log(
  `Tokens are the bytes of the tools, the output schema and the prompt over ${BYTES_PER_TOKEN}, plus ` +
    `${TOOL_PREAMBLE_TOKENS} a call. Cached ones count in full.`,
);
