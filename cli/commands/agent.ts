import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import type { Archive } from '../../service/process/archive.ts';
import { type RemoteAgent, registrationSchema } from '../../service/shapes/remote-agents.ts';
import { parsedBy } from '../options.ts';
import { inert, print, printJson } from '../output.ts';
import { userName } from '../user.ts';

type Registry = typeof import('../../service/agents/remote-agents.ts');
type Output = { json?: boolean };

export function addAgent(program: Command): void {
  const agent = program.command('agent').description('Register, list and remove remote agents.');
  const command = (name: string, description: string): Command =>
    agent.command(name).description(description).option('--json', 'print JSON, and nothing else');
  const fields = registrationSchema.shape;

  command('add', 'Register an A2A agent, with the key and skills on its card.')
    .argument('<name>', 'what scenarios call it', parsedBy(fields.name))
    .argument('<url>', 'its address', parsedBy(fields.url))
    .option('--key <key>', 'refuse it unless it has this public key', parsedBy(fields.publicKey.unwrap()))
    .action(async (name: string, url: string, { key, json }: Output & { key?: string }) => {
      const request = { id: randomUUID(), name, url, publicKey: key };
      const added = await withRegistry((registry, archive) => registry.registerAgent(archive, request, userName()));
      if (json) printJson(added);
      else print(`Registered ${lineOf(added)}`);
    });

  command('list', 'List the remote agents.').action(async ({ json }: Output) => {
    const agents = await withRegistry((registry, archive) => registry.listRemoteAgents(archive));
    if (json) printJson({ agents });
    else print(agents.map(lineOf).join('\n') || 'There are no remote agents yet.');
  });

  command('remove', 'Remove a remote agent. Its turns in open incidents then fail.')
    .argument('<name>', 'as "muster agent list" shows it')
    .action(async (name: string, { json }: Output) => {
      const removed = await withRegistry((registry, archive) => registry.removeAgent(archive, name, userName()));
      if (json) printJson(removed);
      else print(`Removed ${lineOf(removed)}`);
    });
}

async function withRegistry<Result>(use: (registry: Registry, archive: Archive) => Promise<Result>): Promise<Result> {
  const [{ withArchive }, registry] = await Promise.all([
    import('../lifetime.ts'),
    import('../../service/agents/remote-agents.ts'),
  ]);
  return withArchive((archive) => use(registry, archive));
}

function lineOf({ name, url, skills, publicKey }: RemoteAgent): string {
  return inert(`${name} at ${url}, with the skills [${skills.join(', ')}] and the key ${publicKey}`);
}
