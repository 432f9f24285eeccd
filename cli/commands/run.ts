import { randomBytes } from 'node:crypto';
import { type Command, Option } from 'commander';
import { LIMITS } from '../../protocol/limits.ts';
import { AGENT_KINDS, idSchema } from '../../protocol/scenario.ts';
import { parsedBy, partiesOption, wholeNumber } from '../options.ts';
import { userName } from '../user.ts';
import type { WatchOptions } from '../watch.ts';

interface RunOptions extends WatchOptions {
  id?: string;
  seed?: number;
  agents?: string;
  pace?: number;
  parties?: string[];
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('Run a scenario until it closes or needs a person.')
    .argument('<scenario>', 'a preset, a YAML or JSON file, a game folder or a Genius folder')
    .addOption(partiesOption())
    .option('--id <id>', 'name the incident; an existing one is resumed', parsedBy(idSchema))
    .option('--seed <n>', "use this seed instead of the scenario's", wholeNumber(0, 0xffff_ffff))
    .addOption(
      new Option('--agents <kind>', 'the kind of every agent for which the scenario names none').choices(AGENT_KINDS),
    )
    .option('--pace <ms>', 'slow each turn by this much', wholeNumber(0, LIMITS.paceMs))
    .option('--record <file>', 'write the sealed record here')
    .option('--json', 'print the summary as JSON, and nothing else')
    .action(run);
}

async function run(name: string, options: RunOptions): Promise<void> {
  const { loadScenario } = await import('../../service/scenario/load.ts');
  const loaded = await loadScenario(name, undefined, options.parties);
  const { requireModelKey } = await import('../../service/agents/model-key.ts');
  requireModelKey(loaded, options.agents, process.env);
  const [{ withWorker }, { watch }, { requireWritable }, { startIncident }, { tryAgain }] = await Promise.all([
    import('../lifetime.ts'),
    import('../watch.ts'),
    import('../out-file.ts'),
    import('../../service/incidents/start.ts'),
    import('../../service/incidents/decide.ts'),
  ]);
  await requireWritable(options.record, '--record');
  const { id = `${loaded.domain.id}-${randomBytes(4).toString('hex')}`, seed, agents, pace: paceMs } = options;
  await withWorker(async (muster, stop) => {
    const by = userName();
    if ((await startIncident(muster, { ...loaded, id, seed, agents, paceMs, by })) === 'resumed')
      await tryAgain(muster, id, by, stop);
    await watch(muster, id, 0, options, stop);
  }, id);
}
