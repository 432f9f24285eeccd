import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import type { Archive } from '../../service/process/archive.ts';
import { type RegisteredSimulator, simulatorRegistrationSchema } from '../../service/shapes/simulators.ts';
import { parsedBy } from '../options.ts';
import { inert, print, printJson } from '../output.ts';
import { userName } from '../user.ts';

type Registry = typeof import('../../service/simulators/registry.ts');
type Output = { json?: boolean };

export function addSimulator(program: Command): void {
  const simulator = program.command('simulator').description('Register, list and remove simulators of your own.');
  const command = (name: string, description: string): Command =>
    simulator.command(name).description(description).option('--json', 'print JSON, and nothing else');
  const fields = simulatorRegistrationSchema.shape;

  command('add', 'Register a simulator that is running.')
    .argument('<name>', 'what scenarios call it', parsedBy(fields.name))
    .argument('<url>', 'its address', parsedBy(fields.url))
    .action(async (name: string, url: string, output: Output) => {
      const request = { id: randomUUID(), name, url };
      show(
        'Registered',
        await use((registry, archive) => registry.registerSimulator(archive, request, userName())),
        output,
      );
    });

  command('list', 'List the simulators.').action(async ({ json }: Output) => {
    const simulators = await use((registry, archive) => registry.listSimulators(archive));
    if (json) printJson({ simulators });
    else print(simulators.map(lineOf).join('\n') || 'There are no simulators yet.');
  });

  command('remove', 'Remove a simulator. Open incidents that need a forecast from it then escalate.')
    .argument('<name>', 'as "muster simulator list" shows it')
    .action(async (name: string, output: Output) => {
      show('Removed', await use((registry, archive) => registry.removeSimulator(archive, name, userName())), output);
    });
}

async function use<Result>(work: (registry: Registry, archive: Archive) => Promise<Result>): Promise<Result> {
  const registry = await import('../../service/simulators/registry.ts');
  return (await import('../lifetime.ts')).withArchive((archive) => work(registry, archive));
}

function show(done: string, simulator: RegisteredSimulator, { json }: Output): void {
  if (json) printJson(simulator);
  else print(`${done} ${lineOf(simulator)}`);
}

function lineOf({ name, url, version, problem }: RegisteredSimulator): string {
  return inert(`${name} at ${url}, version ${version}${problem ? `. ${problem}` : ''}`);
}
